import { once, setMaxListeners } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { formatHost, hostsCover, messageOf, type Place, parseHost, portOf, systemCodeOf } from "@coppice/protocol";
import { DIRECT_HEADER, PUBLISH_HEADER, TICKET_HEADER, TUNNEL_OPEN } from "./addresses.ts";
import { isLocalAddress } from "./private-addresses.ts";
import { PublishedPorts } from "./published-ports.ts";
import {
  connectTo,
  findRoute,
  labelOf,
  Refusal,
  type Route,
  type ServerInfo,
  type Target,
  WEB_PORTS,
} from "./routing.ts";
import { endToEnd, splice } from "./sockets.ts";
import { askProxy, proxyFor, tunnelThrough } from "./upstream.ts";

/** What a sandbox may reach. */
export interface AllowedHosts {
  isEverything: boolean;
  hosts: readonly string[];
  /** Its servers may be shown on this machine's loopback. */
  publishes: boolean;
}

const MOST_NOTES = 10;
/** Each takes one of the server's file descriptors, which a command must not use up. */
const MOST_CONNECTIONS = 512;

/** A sandbox's only way out: an HTTP proxy in the server, which decides on each connection. */
export class Gate {
  readonly published: PublishedPorts;
  readonly #server = createServer({ requestTimeout: 0 }, (...exchange) => void this.#relay(...exchange));
  readonly #closing = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #notes = new Set<string>();

  constructor(
    private readonly allowed: AllowedHosts,
    private readonly info: ServerInfo,
  ) {
    this.published = new PublishedPorts(info.loginCookie);
    setMaxListeners(0, this.#closing.signal);
    this.#server.maxConnections = MOST_CONNECTIONS;
    this.#server.on("connect", (incoming, client, head) => {
      const { [PUBLISH_HEADER]: port, [TICKET_HEADER]: ticket } = incoming.headers;
      if (port && allowed.publishes) this.published.publish(Number(port), client);
      else if (ticket) this.published.admit(String(ticket), client);
      else void this.#tunnel(incoming, client, head);
    });
    this.#server.on("connection", (socket) => this.#track(socket));
  }

  async listen(path: string): Promise<void> {
    await once(this.#server.listen(path), "listening");
  }

  /** For a sandbox that shares this machine's loopback. Gives the port. */
  async listenOnLoopback(): Promise<number> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return (this.#server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const socket of this.#sockets) socket.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  /** What was refused or could not be reached since the last call, in sentences. */
  takeNotes(): string[] {
    const notes = [...this.#notes];
    this.#notes.clear();
    return notes;
  }

  #track(socket: Socket): void {
    this.#sockets.add(socket.on("error", () => undefined).on("close", () => this.#sockets.delete(socket)));
  }

  #allows(place: Place): boolean {
    return this.allowed.isEverything || hostsCover(this.allowed.hosts, formatHost(place));
  }

  async #route(target: Target, proxy: URL | undefined): Promise<Route> {
    const label = labelOf(target);
    if (!this.#allows(target)) throw new Refusal(`${label} was refused. To ask for it, add "${label}" to hosts.`);
    return findRoute(this.info, target, proxy, (address) => {
      if (!isLocalAddress(address.name) || this.#allows(address)) return;
      const place = formatHost(address);
      throw new Refusal(`${label} was refused, since it leads to ${place}. To ask for that, add "${place}" to hosts.`);
    });
  }

  async #connect(addresses: string[], port: number): Promise<Socket> {
    const socket = await connectTo(addresses, port, this.#closing.signal);
    this.#track(socket);
    return socket;
  }

  #failure(target: Target | undefined, error: unknown): { status: number; text: string } {
    const isRefusal = error instanceof Refusal;
    const text = isRefusal
      ? error.message
      : `${target ? formatHost(target) : "The host"} could not be reached: ${systemCodeOf(error) ?? messageOf(error)}.`;
    if (this.#notes.size < MOST_NOTES) this.#notes.add(text);
    return { status: isRefusal ? 403 : 502, text };
  }

  async #tunnel({ url = "", headers }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const target = targetOf(url);
    try {
      if (!target) throw new Error("that is no host and port");
      // A proxy seldom lets ssh or a database through.
      const isForProxy = !headers[DIRECT_HEADER] || WEB_PORTS.includes(target.port);
      const route = await this.#route(target, isForProxy ? proxyFor(this.info.proxies, target, true) : undefined);
      const remote = await ("proxy" in route
        ? tunnelThrough(route.proxy, target, this.#closing.signal)
        : this.#connect(route.addresses, target.port));
      client.write(TUNNEL_OPEN);
      remote.write(head);
      splice(client, remote);
    } catch (error) {
      const { status } = this.#failure(target, error);
      client.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`, () => client.destroy());
    }
  }

  async #relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.parse(incoming.url ?? "");
    const target = url?.protocol === "http:" ? targetOf(`${url.hostname}:${portOf(url)}`) : undefined;
    const clientGone = new AbortController();
    response.on("close", () => clientGone.abort());
    try {
      if (!url || !target) throw new Error("a proxy takes an http:// URL, or CONNECT");
      const route = await this.#route(target, proxyFor(this.info.proxies, target, false));
      const path = url.pathname + url.search;
      const options = {
        method: incoming.method,
        headers: { ...endToEnd(incoming.headers), host: url.host },
        signal: clientGone.signal,
      };
      const socket = "addresses" in route ? await this.#connect(route.addresses, target.port) : undefined;
      response.on("close", () => socket?.destroy());
      const sent =
        "proxy" in route
          ? askProxy(route.proxy, { ...options, path: url.origin + path })
          : request({ ...options, path, createConnection: () => socket });
      incoming.pipe(sent.on("error", () => undefined));
      const [answer] = (await once(sent, "response")) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
      answer.on("error", () => response.destroy()).pipe(response);
    } catch (error) {
      if (clientGone.signal.aborted) return;
      const { status, text } = this.#failure(target, error);
      response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(`${text}\n`);
    }
  }
}

function targetOf(text: string): Target | undefined {
  const { name, port } = parseHost(text) ?? {};
  return name && port && !name.startsWith("*") ? { name, port } : undefined;
}
