import { Readable } from "node:stream";
import type { UnderlyingSource } from "node:stream/web";
import type { Dispatcher } from "undici";

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

const bodies = new WeakMap<Response, Readable>();

/**
 * A `fetch` whose body can be read as a Node stream, by `bodyOf`. Each delta then costs less than through a web
 * stream. It follows no redirect, and asks for no compression.
 */
export async function plainFetch(url: URL, init: RequestInit | undefined, dispatcher: Dispatcher): Promise<Response> {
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
    // As `fetch` does. The SDKs would take a proxy's refusal, which is named AbortError, for their own timeout.
    throw new TypeError("fetch failed", { cause });
  });
  // Whoever reads the body meets its failure. One that is never read must not end the process.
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
