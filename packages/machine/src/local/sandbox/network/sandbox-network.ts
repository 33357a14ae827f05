import { mkdir, mkdtemp, open, readFile, rm, writeFile } from "node:fs/promises";
import { isIP } from "node:net";
import { join } from "node:path";
import { formatHost, hostsCover, isLoopbackName, parseHost } from "@coppice/protocol";
import { programPath } from "../../../system/programs.ts";
import type { Mount, SandboxOptions } from "../isolation.ts";
import { type Forward, GATE_SOCKET, type Ports, PROXY_PORT } from "./addresses.ts";
import type { AllowedHosts } from "./gate.ts";
import { LOWEST_PORT, loopbackListeners } from "./sockets.ts";

/** One sandbox's network: its gate, and the mounts, variables and ports that lead programs to it. */
export interface SandboxNetwork {
  mounts: Mount[];
  env: Record<string, string>;
  /** Asked before each command, since servers come and go. */
  ports(): Promise<Ports>;
  takeNotes(): string[];
  close(): Promise<void>;
}

const PRELOAD = "/run/coppice/network.cjs";
const PIPE = `const [host, port] = process.argv.slice(1); process.stdin.pipe(net.connect(port, host)).on("error", (e) => { console.error(e.message); process.exit(1); }).on("close", () => process.stdin.destroy()).pipe(process.stdout)`;
const SSH_CONFIG = `Host * !localhost !127.* !::1\n  ProxyCommand '${process.execPath}' -r ${PRELOAD} -e '${PIPE}' -- '%h' %p\n`;

function withAdded(given: Record<string, string>, name: string, value: string): Record<string, string> {
  return { [name]: `${value} ${given[name] ?? ""}`.trim() };
}

/** They lead programs to a proxy on this port of the loopback. */
export function proxyVariables(given: Record<string, string>, port: number, except = ""): Record<string, string> {
  const proxy = `http://127.0.0.1:${port}`;
  const usual = Object.entries({ http_proxy: proxy, https_proxy: proxy, no_proxy: except });
  const java = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  return {
    ...Object.fromEntries([...usual, ...usual.map(([name, value]) => [name.toUpperCase(), value])]),
    ...withAdded(given, "JAVA_TOOL_OPTIONS", java.join(" ")),
  };
}

/** Where a sandbox's gates lie. */
export const gatesFolder = ({ tmp }: SandboxOptions): string => `${tmp}.gates`;

export async function openNetwork(options: SandboxOptions, allowed: AllowedHosts): Promise<SandboxNetwork> {
  const { outside, env } = options;
  const named = namedForwards([...allowed.hosts, ...(allowed.isEverything ? hostsInVariables(env) : [])]);
  await mkdir(gatesFolder(options), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(`${gatesFolder(options)}/`);
  await writeFile(join(folder, "hosts"), named.hostLines + (await readFile("/etc/hosts", "utf8").catch(() => "")));
  await writeFile(join(folder, "ssh_config"), SSH_CONFIG);
  // Loaded here, since it brings TLS, which would slow every start.
  const gate = new (await import("./gate.ts")).Gate(allowed, outside);
  // A socket's path may have only 107 bytes, so it is reached through its folder's descriptor.
  const handle = await open(folder);
  const close = async (): Promise<void> => {
    await gate.close();
    await handle.close();
    await rm(folder, { recursive: true, force: true });
  };
  await gate.listen(`/proc/self/fd/${handle.fd}/gate`).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    mounts: [
      { path: join(folder, "gate"), at: GATE_SOCKET },
      { path: join(folder, "hosts"), at: "/etc/hosts" },
      { path: join(folder, "ssh_config"), at: "/etc/ssh/ssh_config" },
      { path: programPath("network", "preload.cjs"), at: PRELOAD },
    ],
    env: {
      ...proxyVariables(env, PROXY_PORT, "localhost,127.0.0.1,::1,0.0.0.0"),
      ...withAdded(env, "NODE_OPTIONS", `--require ${PRELOAD}`),
    },
    ports: async () => ({
      forwards: [
        ...named.forwards,
        ...(await loopbackForwards(allowed, [outside.api().port, ...gate.published.ports])).filter(
          ({ to }) => !outside.onlyPrivateHosts || hostsCover(outside.onlyPrivateHosts, to),
        ),
      ],
      publishes: allowed.publishes,
    }),
    takeNotes: () => gate.takeNotes(),
    close,
  };
}

const DATABASE_PORTS: Record<string, number> = {
  "postgres:": 5432,
  "postgresql:": 5432,
  "mysql:": 3306,
  "mongodb:": 27_017,
  "redis:": 6379,
  "rediss:": 6379,
  "amqp:": 5672,
  "amqps:": 5671,
};

/** Whether a program that takes no proxy can be led to this host, by giving its name a local address. */
export function canForward(host: string): boolean {
  const { name = "*", port = 0 } = parseHost(host) ?? {};
  return port >= LOWEST_PORT && !/^[*[]/.test(name) && !isIP(name) && !isLoopbackName(name);
}

/** The servers that variables such as `DATABASE_URL` name. */
function hostsInVariables(env: Record<string, string>): string[] {
  const urls = Object.values(env).flatMap((value) => URL.parse(value) ?? []);
  return urls.map(({ hostname, port, protocol }) => `${hostname}:${port || DATABASE_PORTS[protocol]}`);
}

/** Gives each name an address on the sandbox's loopback, and the lines of `/etc/hosts` that say so. */
function namedForwards(hosts: readonly string[]): { forwards: Forward[]; hostLines: string } {
  const places = hosts.filter(canForward).flatMap((host) => parseHost(host) ?? []);
  const names = [...new Set(places.map(({ name }) => name))];
  const addressOf = (name: string): string => `127.77.0.${names.indexOf(name) + 1}`;
  return {
    forwards: places.map((place) => ({ address: addressOf(place.name), port: place.port ?? 0, to: formatHost(place) })),
    hostLines: names.map((name) => `${addressOf(name)} ${name}\n`).join(""),
  };
}

/** What listens on this machine's loopback and may be reached, at the same address in the sandbox. */
async function loopbackForwards({ isEverything, hosts }: AllowedHosts, except: number[]): Promise<Forward[]> {
  return (await loopbackListeners())
    .map(({ address, port }) => ({ address, port, to: `${address === "::1" ? "[::1]" : address}:${port}` }))
    .filter(({ port, to }) => !except.includes(port) && (isEverything || hostsCover(hosts, to)));
}
