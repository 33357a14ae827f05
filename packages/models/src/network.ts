import { ModelError } from "@coppice/agent";
import type { Dispatcher } from "undici";
import { plainFetch } from "./plain-fetch.ts";

/** How model servers are reached. Nothing is taken from the process's environment. */
export interface NetworkOptions {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
  /** How long a reply may make no progress. */
  stallSeconds?: number;
}

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const REDIRECTS_THAT_RESEND = new Set([307, 308]);
const MAX_REDIRECTS = 5;
// These would cut off a slow model after five minutes. Callers watch for stalls themselves.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** By proxy and exceptions, so that connections are kept from one request to the next. */
const dispatchers = new Map<string, Dispatcher>();

/** Empty if the server is reached directly. The address may hold a password, so it is never quoted. */
function proxyFor({ protocol, hostname }: URL, { httpProxy, httpsProxy }: NetworkOptions): string {
  const [variable, given] =
    protocol === "https:" && httpsProxy ? ["HTTPS_PROXY", httpsProxy] : ["HTTP_PROXY", httpProxy];
  if (!given || LOOPBACK.test(hostname)) return "";
  const proxy = given.includes("://") ? given : `http://${given}`;
  if (/^(https?|socks5):/i.test(proxy) && URL.canParse(proxy)) return proxy;
  throw new ModelError(`${variable} is no proxy address. Write it like http://proxy.example.com:3128.`);
}

/** Where to send the request again. Never to another server, which would get the key and the conversation. */
function redirectOf({ status, headers }: Response, from: URL): URL | undefined {
  const location = headers.get("location");
  if (!REDIRECTS_THAT_RESEND.has(status) || !location || !URL.canParse(location, from.href)) return undefined;
  const to = new URL(location, from);
  return to.origin === from.origin || to.origin === `https://${from.host}` ? to : undefined;
}

/** The `fetch` for every request to the server at `baseUrl`. It sets no time limit once it is connected. */
export function fetchFor(baseUrl: URL, network: NetworkOptions): Fetch {
  const proxy = proxyFor(baseUrl, network);
  const { noProxy = "" } = network;
  return async (input, init) => {
    const undici = await import("undici");
    const key = `${proxy} ${noProxy}`;
    const dispatcher =
      dispatchers.get(key) ??
      // Many proxies tunnel only to port 443, so plain HTTP is not tunnelled.
      new undici.EnvHttpProxyAgent({
        httpProxy: proxy,
        httpsProxy: proxy,
        noProxy,
        proxyTunnel: false,
        ...NO_TIMEOUTS,
      });
    dispatchers.set(key, dispatcher);

    let url = new URL(input instanceof Request ? input.url : input);
    for (let redirects = 0; ; redirects++) {
      const response = await plainFetch(url, init, dispatcher);
      const next = redirects < MAX_REDIRECTS && redirectOf(response, url);
      if (!next) return response;
      await response.body?.cancel();
      url = next;
    }
  };
}
