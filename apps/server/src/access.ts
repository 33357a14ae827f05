import { CoppiceError, isLoopbackName } from "@coppice/protocol";
import type { RequestHandler } from "express";
import type { Config } from "./home/config.ts";

/** An IPv6 address goes in brackets in a URL. */
export function urlHost(host: string): string {
  return host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
}

export function isLoopback(host: string): boolean {
  const name = URL.parse(`http://${urlHost(host)}`)?.hostname ?? "";
  return isLoopbackName(name) || /.\.localhost$/.test(name);
}

/**
 * Keeps other web sites out. A foreign Origin means a page that calls this server from the user's browser. A foreign
 * Host means DNS rebinding, which a token also stops.
 */
export function refuseOtherSites({ token, allowedHosts, allowedOrigins }: Config): RequestHandler {
  const listed = allowedHosts.map((host) => host.toLowerCase());
  const isListed = (url: URL): boolean => listed.includes(url.hostname) || listed.includes(url.host);
  return ({ headers: { host = "", origin } }, _response, next) => {
    const own = /[/@\\]/.test(host) ? undefined : URL.parse(`http://${host}`);
    if (!token && !(own && (isLoopback(own.hostname) || isListed(own)))) {
      throw new CoppiceError(
        "forbidden",
        "This host name is not allowed. Use localhost, or add it to COPPICE_ALLOWED_HOSTS.",
      );
    }
    if (origin !== undefined && URL.parse(origin)?.host !== host.toLowerCase() && !allowedOrigins.includes(origin)) {
      throw new CoppiceError(
        "forbidden",
        "Requests from this origin are not allowed. If it is yours, add it to COPPICE_ALLOWED_ORIGINS.",
      );
    }
    next();
  };
}
