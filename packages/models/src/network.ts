import { Readable } from "node:stream";
import type { UnderlyingSource } from "node:stream/web";
import { ModelError } from "@coppice/agent";
import type { Dispatcher } from "undici";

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
// Turns off undici's timeouts, which would cut off a slow model after five minutes. Callers watch for stalls
// themselves.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** By proxy and exceptions, so that connections are kept from one request to the next. */
const dispatchers = new Map<string, Promise<Dispatcher>>();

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

async function makeDispatcher(proxy: string, noProxy: string): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import("undici");
  // Many proxies tunnel only to port 443, so plain HTTP is not tunnelled.
  return new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false, ...NO_TIMEOUTS });
}

/**
 * What connects to the server at `baseUrl`. It sets no time limit once it is connected.
 * @internal
 */
export function dispatcherFor(baseUrl: URL, network: NetworkOptions): Promise<Dispatcher> {
  const [proxy, noProxy] = [proxyFor(baseUrl, network), network.noProxy ?? ""];
  const key = `${proxy} ${noProxy}`;
  const dispatcher = dispatchers.get(key) ?? makeDispatcher(proxy, noProxy);
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

/** The `fetch` for every request to the server at `baseUrl`. Throws at once if the proxy's address is wrong. */
export function fetchFor(baseUrl: URL, network: NetworkOptions): Fetch {
  proxyFor(baseUrl, network);
  return async (input, init) => {
    const dispatcher = await dispatcherFor(baseUrl, network);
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

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

const bodies = new WeakMap<Response, Readable>();

/**
 * A `fetch` whose body can be read as a Node stream, by `bodyOf`. Each delta then costs less than through a web
 * stream. It follows no redirect, and asks for no compression.
 */
async function plainFetch(url: URL, init: RequestInit | undefined, dispatcher: Dispatcher): Promise<Response> {
  const answer = dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: init?.method ?? "GET",
    headers: {
      "user-agent": "coppice",
      "accept-encoding": "identity",
      ...Object.fromEntries(new Headers(init?.headers)),
    },
    body: init?.body as string | undefined,
    signal: init?.signal,
  });
  const { statusCode, headers, body } = await answer.catch((cause: unknown) => {
    init?.signal?.throwIfAborted();
    // Wrapped as `fetch` does it. Otherwise the SDKs would mistake a proxy's refusal, an AbortError, for their own
    // timeout.
    throw new TypeError("fetch failed", { cause });
  });
  // Whoever reads the body sees its error. An error on a body that is never read must not end the process.
  body.on("error", () => undefined);
  const pieces = body[Symbol.asyncIterator]();
  const source: UnderlyingSource<Uint8Array> = {
    async pull(stream) {
      const { value, done } = await pieces.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: () => void body.destroy(),
  };
  const response = new Response(
    STATUSES_WITHOUT_BODY.has(statusCode) ? null : new ReadableStream(source, { highWaterMark: 0 }),
    {
      status: statusCode,
      headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    },
  );
  bodies.set(response, body);
  return response;
}

export function bodyOf(response: Response): Readable {
  return bodies.get(response) ?? Readable.from(response.body ?? []);
}
