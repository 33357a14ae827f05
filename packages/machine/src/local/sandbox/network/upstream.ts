import { type ClientRequest, request as httpRequest, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Duplex } from "node:stream";
import { formatHost, type Place, parseHost } from "@coppice/protocol";

/** The user's own proxy, as `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` give it. */
export interface Proxies {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
}

export function proxyUrl(given: string | undefined): URL | undefined {
  const text = given?.includes("://") ? given : `http://${given}`;
  return (given && /^https?:/i.test(text) && URL.parse(text)) || undefined;
}

/** Undefined if the place is reached directly. */
export function proxyFor(proxies: Proxies, { name, port }: Place, isTunnel: boolean): URL | undefined {
  const isExempt = (proxies.noProxy ?? "").split(/[\s,]+/).some((entry) => {
    const exempt = parseHost(entry.replace(/^\*?\./, ""));
    return entry === "*" || (exempt && (exempt.port ?? port) === port && `.${name}`.endsWith(`.${exempt.name}`));
  });
  return isExempt ? undefined : proxyUrl((isTunnel && proxies.httpsProxy) || proxies.httpProxy);
}

/** Starts a request to the proxy. Its password stays on this side of the sandbox. */
export function askProxy(proxy: URL, options: RequestOptions): ClientRequest {
  const login = `${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`;
  const authorization = proxy.username && { "proxy-authorization": `Basic ${Buffer.from(login).toString("base64")}` };
  const isSecure = proxy.protocol === "https:";
  return (isSecure ? httpsRequest : httpRequest)(proxy.origin, {
    ...options,
    headers: { ...options.headers, ...authorization },
    agent: false,
    // Node would take the name to verify from the Host header, which names the target.
    ...(isSecure && { servername: /^[\d.]+$|^\[/.test(proxy.hostname) ? "" : proxy.hostname }),
  });
}

export function tunnelThrough(proxy: URL, place: Place, signal: AbortSignal): Promise<Duplex> {
  const path = formatHost(place);
  return new Promise((resolve, reject) => {
    askProxy(proxy, { method: "CONNECT", path, headers: { host: path }, signal })
      .on("error", reject)
      .on("connect", ({ statusCode }, socket, head) => {
        if (statusCode !== 200) {
          socket.destroy();
          return reject(new Error(`the user's proxy answered ${statusCode}`));
        }
        socket.unshift(head);
        resolve(socket);
      })
      .end();
  });
}
