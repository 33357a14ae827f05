import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import { portOf } from "@coppice/protocol";
import type { WebRequest } from "../../../sandbox.ts";
import { connectTo, findRoute, type ServerInfo } from "./routing.ts";
import { askProxy, proxyFor, tunnelThrough } from "./upstream.ts";

/** One GET, by the route that a command's would take. */
export async function get(info: ServerInfo, { url, headers, admit, signal }: WebRequest): Promise<IncomingMessage> {
  const target = { name: url.hostname.replace(/\.$/, ""), port: portOf(url) };
  const isSecure = url.protocol === "https:";
  const route = await findRoute(info, target, proxyFor(info.proxies, target, isSecure), admit);
  signal.throwIfAborted();
  const options = { path: url.pathname + url.search, headers: { ...headers, host: url.host }, signal };

  const sendOnOwnConnection = async (): Promise<ReturnType<typeof request>> => {
    const socket = await ("proxy" in route
      ? tunnelThrough(route.proxy, target, signal)
      : connectTo(route.addresses, target.port, signal));
    const host = target.name.replace(/^\[|\]$/g, "");
    const createConnection = (): typeof socket =>
      isSecure ? connectSecurely({ socket, host, servername: isIP(host) ? undefined : host }) : socket;
    return request({ ...options, createConnection }).on("close", () => socket.destroy());
  };
  const sent =
    "proxy" in route && !isSecure
      ? askProxy(route.proxy, { ...options, path: url.origin + options.path })
      : await sendOnOwnConnection();
  const [response] = await once(sent.on("error", () => undefined).end(), "response", { signal });
  return response;
}
