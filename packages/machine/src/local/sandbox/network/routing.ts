// Where a connection that leaves through the server may go, for commands and for fetched pages alike.
import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, isIPv6, type Socket } from "node:net";
import {
  formatHost,
  hostsCover,
  type Place,
  parseHost,
  portOf,
  systemCodeOf,
  whyClosedToUsers,
} from "@coppice/protocol";
import { isLocalAddress, isPrivateHost } from "./private-addresses.ts";
import { type Proxies, proxyUrl } from "./upstream.ts";

/** Where Coppice's API answers. */
interface OwnApi {
  port: number;
  /** The names under which a proxy in front serves it. */
  names: readonly string[];
}

/** What must be known of the server. */
export interface ServerInfo {
  api(): OwnApi;
  proxies: Proxies;
  /** The login cookie's name, if the server has a login. */
  loginCookie?: string;
  /** For a user: the only hosts on this machine or its private networks that can be reached, whatever was approved. */
  onlyPrivateHosts?: readonly string[];
}

export type Target = Required<Place>;
export type Route = { proxy: URL } | { addresses: string[] };

export const WEB_PORTS = [80, 443];

export class Refusal extends Error {}

export const labelOf = (target: Target): string => (WEB_PORTS.includes(target.port) ? target.name : formatHost(target));

/** Whether `address`, to which `target` leads, is private and was not shared under either name. */
function isClosed({ onlyPrivateHosts: shared }: ServerInfo, target: Target, address: Target): boolean {
  if (!shared || !isPrivateHost(address.name)) return false;
  return ![target, address].some((place) => hostsCover(shared, formatHost(place)));
}

async function resolve(name: string): Promise<string[]> {
  return (await lookup(name.replace(/^\[|\]$/g, ""), { all: true })).map(({ address }) => address);
}

/**
 * Call it only for an allowed target, since a DNS lookup alone can leak data. `admit` gets each address that the name
 * resolves to, and throws to refuse it.
 */
export async function findRoute(
  info: ServerInfo,
  target: Target,
  proxy: URL | undefined,
  admit: (address: Target) => unknown,
): Promise<Route> {
  const { name, port } = target;
  const api = info.api();
  // Behind a proxy, outside names may not resolve here. On the API's port, the proxy is not trusted to resolve one.
  const mayUseProxy = proxy && port !== api.port;
  const resolving = resolve(name);
  const addresses = await resolving.catch(() => []);
  if (await isOwnApi(api, target, addresses))
    throw new Refusal(`${labelOf(target)} is Coppice's own API, which no command or tool may reach.`);
  if (await isUsersProxy(info.proxies, port, addresses))
    throw new Refusal(
      `${labelOf(target)} is the user's proxy. Leave HTTPS_PROXY as it is set, which leads through it.`,
    );
  for (const address of addresses) {
    const place = { name: isIPv6(address) ? `[${address}]` : address, port };
    if (isClosed(info, target, place)) throw new Refusal(whyClosedToUsers(labelOf(target)));
    await admit(place);
  }
  return mayUseProxy && !addresses.some(isLocalAddress) ? { proxy } : { addresses: await resolving };
}

/** Tries each address that was checked, and looks nothing up again. */
export async function connectTo(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    host: "checked",
    lookup: (_name, _options, give) => process.nextTick(give, null, all),
    autoSelectFamily: true,
    port,
    allowHalfOpen: true,
    noDelay: true,
  }).on("error", () => undefined);
  // The `signal` option would leave a listener behind for each connection.
  await once(socket, "connect", { signal }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return socket;
}

/** A proxy on this machine is refused, since it would pass a command on to the API. */
async function isUsersProxy({ httpProxy, httpsProxy }: Proxies, port: number, addresses: string[]): Promise<boolean> {
  for (const proxy of [httpProxy, httpsProxy].map(proxyUrl)) {
    if (!proxy || portOf(proxy) !== port) continue;
    if (!(await hasOwnAddress(addresses))) return false;
    if (await hasOwnAddress(await resolve(proxy.hostname).catch(() => []))) return true;
  }
  return false;
}

/** The system is asked, since its list of interfaces leaves out some addresses that it answers on. */
function isOwnAddress(address: string): Promise<boolean> {
  const socket = createSocket(isIPv6(address) ? "udp6" : "udp4");
  return new Promise<boolean>((resolve) => {
    socket.on("error", (error) => resolve(!["EADDRNOTAVAIL", "EAFNOSUPPORT"].includes(systemCodeOf(error) ?? "")));
    socket.bind(0, address, () => resolve(true));
  }).finally(() => socket.close());
}

async function hasOwnAddress(addresses: string[]): Promise<boolean> {
  return (await Promise.all(addresses.map(isOwnAddress))).includes(true);
}

/**
 * Whether a connection would reach Coppice's API. `addresses` are what the name resolved to. The caller must connect
 * to those and not to the name, which may resolve to others the next time.
 */
async function isOwnApi(api: OwnApi, { name, port }: Target, addresses: string[]): Promise<boolean> {
  const isNamed = api.names
    .map(parseHost)
    .some((own) => own?.name === name && [api.port, ...(own.port ? [own.port] : WEB_PORTS)].includes(port));
  return isNamed || (port === api.port && (await hasOwnAddress(addresses)));
}
