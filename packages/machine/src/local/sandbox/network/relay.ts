// The sandbox's end of the network: local ports that lead to the server's gate. Nothing is decided here.
import { once } from "node:events";
import { request } from "node:http";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DIAL_PORT,
  DIRECT_HEADER,
  GATE_SOCKET,
  type Ports,
  PROXY_PORT,
  PUBLISH_HEADER,
  TICKET_HEADER,
} from "./addresses.ts";
import { loopbackListeners, splice } from "./sockets.ts";

const DIAL_OPEN_MS = 30_000;
const LOOK_FOR_SERVERS_MS = 300;

const listeners = new Map<string, Server>();
/** The ports of the relay's own listeners, which are no command's servers. */
const ownPorts = new Set<number>();
let isPublishing = false;

async function listen(address: string, port: number, serve: (client: Socket) => unknown): Promise<Server> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, async (client) => {
    client.on("error", () => undefined);
    try {
      await serve(client);
    } catch {
      client.destroy();
    }
  });
  await once(server.listen(port, address), "listening");
  const taken = (server.address() as AddressInfo).port;
  ownPorts.add(taken);
  return server.on("error", () => undefined).on("close", () => ownPorts.delete(taken));
}

const toGate = (): Socket => connect({ path: GATE_SOCKET, allowHalfOpen: true });

async function tunnel(to: string, headers: Record<string, string> = { [DIRECT_HEADER]: "1" }): Promise<Socket> {
  const sent = request({ method: "CONNECT", path: to, headers, createConnection: toGate });
  const [{ statusCode }, remote, head] = (await once(sent.end(), "connect")) as [
    { statusCode: number },
    Socket,
    Buffer,
  ];
  remote.on("error", () => undefined).unshift(head);
  if (statusCode === 200) return remote;
  remote.destroy();
  throw new Error(statusCode === 403 ? "(the sandbox refused it)" : "(it could not be reached)");
}

/** Answers a line such as "example.com:443" with a local port that leads there once, or with the reason why not. */
async function dial(caller: Socket): Promise<void> {
  const [to] = (await once(createInterface({ input: caller }), "line")) as [string];
  const remote = await tunnel(to).catch((error: Error) => void caller.end(error.message));
  if (!remote) return;
  const oneOff = await listen("127.0.0.1", 0, (client) => {
    clearTimeout(unused);
    oneOff.close();
    splice(client, remote);
  });
  const unused = setTimeout(() => {
    oneOff.close();
    remote.destroy();
  }, DIAL_OPEN_MS);
  caller.end(String((oneOff.address() as AddressInfo).port));
}

/** Makes the gate listen on the same port of the host. The gate announces each visitor on the returned connection. */
async function publish(address: string, port: number): Promise<Socket> {
  const control = await tunnel("server:1", { [PUBLISH_HEADER]: String(port) });
  const admit = async (ticket: string): Promise<void> => {
    const visitor = await tunnel("visitor:1", { [TICKET_HEADER]: ticket });
    splice(visitor, connect({ host: address, port, allowHalfOpen: true, noDelay: true }));
  };
  createInterface({ input: control })
    .on("error", () => undefined)
    .on("line", (ticket) => admit(ticket).catch(() => undefined));
  return control;
}

async function publishServers(): Promise<never> {
  const controls = new Map<number, Socket | undefined>();
  for (;;) {
    const servers = (await loopbackListeners()).filter(({ port }) => !ownPorts.has(port));
    for (const [port, control] of controls) {
      if (servers.some((server) => server.port === port)) continue;
      control?.destroy();
      controls.delete(port);
    }
    for (const { address, port } of servers)
      if (!controls.has(port)) controls.set(port, await publish(address, port).catch(() => undefined));
    await sleep(LOOK_FOR_SERVERS_MS);
  }
}

/** Listens on these ports and no others, besides PROXY_PORT and DIAL_PORT. */
export async function relay({ forwards, publishes }: Ports): Promise<void> {
  const wanted = [
    { address: "127.0.0.1", port: PROXY_PORT, serve: (client: Socket) => splice(client, toGate()) },
    { address: "127.0.0.1", port: DIAL_PORT, serve: dial },
    ...forwards.map(({ to, ...at }) => ({ ...at, serve: async (client: Socket) => splice(client, await tunnel(to)) })),
  ].map((each) => ({ ...each, key: `${each.address} ${each.port}` }));
  for (const [key, server] of listeners) {
    if (wanted.some((each) => each.key === key)) continue;
    server.close();
    listeners.delete(key);
  }
  for (const { key, address, port, serve } of wanted) {
    // A port that a command's own server holds stays with that server.
    const server = listeners.get(key) ?? (await listen(address, port, serve).catch(() => undefined));
    if (server) listeners.set(key, server);
  }
  if (publishes && !isPublishing) void publishServers();
  isPublishing = publishes;
}
