import { StringDecoder } from "node:string_decoder";
import { isDeepStrictEqual } from "node:util";
import type { Model, ModelChunk, ModelFinish, ModelRequest, StreamContext } from "@coppice/agent";
import type { Image } from "@coppice/protocol";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { BlockWriter } from "./block-writer.ts";
import { type Endpoint, endpointOf, type ModelOptions } from "./endpoint.ts";
import { describeFailure, explain, Failure } from "./failure.ts";
import { bodyOf } from "./network.ts";
import { imagesIn, mayBeAboutImages, RefusedImages } from "./refused-images.ts";
import { Replays } from "./replays.ts";
import type { Sdk } from "./sdks.ts";

/** Turns the events of one reply into deltas. It does no I/O. */
export interface Decoder {
  /** Where the deltas gather until they are taken. */
  readonly blocks: BlockWriter;
  /** Gives the finish at the reply's last event. Throws `Failure`. */
  read(event: EventSourceMessage): ModelFinish | undefined;
  /**
   * Called if the stream ends, or fails with `error`, before the last event. Returns a finish if the reply is complete.
   */
  finishEarly?(error: unknown): ModelFinish | undefined;
}

/** What to change in a dialect when a server refuses a request with these words. */
export type Complaints<Dialect> = [
  words: RegExp,
  change: Partial<Dialect> | ((used: Dialect, request: ModelRequest) => Partial<Dialect>),
][];

/** One wire protocol. A `Dialect` is what its servers and models disagree about. */
interface Wire<Dialect> {
  protocol: string;
  pathAfter(baseUrl: string): string;
  loadSdk(endpoint: Endpoint): Promise<Sdk>;
  firstDialect(endpoint: Endpoint): Dialect;
  /** The text that `complaints` are looked for in. Undefined for a failure that no dialect would avoid. */
  complaintIn(failure: Failure): string | undefined;
  complaints: Complaints<Dialect>;
  /** Matches the error with which a server refuses signed or encrypted reasoning. */
  staleReplay?: RegExp;
  prepare(
    request: ModelRequest,
    dialect: Dialect,
    replays: Replays,
  ): { body: Record<string, unknown>; decoder: Decoder };
}

/** A model that uses the protocol `wire`, and adapts its dialect when the server refuses a request. */
export function createWireModel<Dialect>(options: ModelOptions, wire: Wire<Dialect>): Model {
  const refusedImages = new RefusedImages();
  let sdk: Sdk | undefined;
  let acceptedDialect: Dialect | undefined;

  /** If a request with images is refused, it is sent once more with notes in their place. */
  async function* stream(whole: ModelRequest, context: StreamContext): AsyncGenerator<ModelChunk> {
    const { signal } = context;
    signal.throwIfAborted();
    const endpoint = endpointOf(options);
    // The SDK never removes its listener, so it gets a signal that ends with the request, not the run's.
    const connection = new AbortController();
    const close = (): void => connection.abort();
    const inner: StreamContext = { onRequest: (sent) => context.onRequest(sent), signal: connection.signal };
    signal.addEventListener("abort", close);
    try {
      for (let leftOut: Image[] = [], notice: string | undefined; ; ) {
        const request = refusedImages.leaveOut(whole, leftOut);
        let hasBegun = false;
        try {
          for await (const chunk of await send(endpoint, request, inner)) {
            signal.throwIfAborted();
            hasBegun = true;
            if (chunk.kind === "finish") refusedImages.add(leftOut);
            yield notice && chunk.kind === "finish" ? { ...chunk, notice } : chunk;
          }
          return;
        } catch (error) {
          signal.throwIfAborted();
          if (!(error instanceof Failure)) throw error;
          leftOut = imagesIn(request);
          if (hasBegun || leftOut.length === 0 || !mayBeAboutImages(error)) throw explain(error, endpoint);
          notice = `${options.name} refused a request with images, so it got a note in place of each. ${describeFailure(error, endpoint)}`;
        }
      }
    } finally {
      signal.removeEventListener("abort", close);
    }
  }

  /** Sends the request, and sends it again in another dialect for as long as the server's complaint suggests one. */
  async function send(
    endpoint: Endpoint,
    request: ModelRequest,
    context: StreamContext,
  ): Promise<AsyncIterable<ModelChunk>> {
    sdk ??= await wire.loadSdk(endpoint);
    const path = wire.pathAfter(endpoint.baseUrl);
    const url = endpoint.baseUrl + path;
    const replays = new Replays(`${url} ${endpoint.modelId}`, request.messages);
    const refusedBodies: object[] = [];
    const isUntried = (dialect: Dialect): boolean => {
      const { body } = wire.prepare(request, dialect, replays);
      return !refusedBodies.some((refused) => isDeepStrictEqual(refused, body));
    };
    for (let dialect = acceptedDialect ?? wire.firstDialect(endpoint); ; ) {
      context.signal.throwIfAborted();
      const { body, decoder } = wire.prepare(request, dialect, replays);
      await context.onRequest({ protocol: wire.protocol, url, body });
      try {
        const response = await post(sdk, path, body, context.signal, endpoint.stallMs);
        acceptedDialect = dialect;
        return readReply(readEvents(response, endpoint.stallMs), decoder);
      } catch (error) {
        const complaint = error instanceof Failure && wire.complaintIn(error);
        if (!complaint) throw error;
        if (wire.staleReplay?.test(complaint) && replays.drop()) continue;
        refusedBodies.push(body);
        const another = wire.complaints
          .filter(([words]) => words.test(complaint))
          .map(([, change]) => ({ ...dialect, ...(typeof change === "function" ? change(dialect, request) : change) }))
          .find(isUntried);
        if (!another) throw error;
        dialect = another;
      }
    }
  }

  return { name: options.name, stream };
}

/** Gives a 2xx response whose body is still unread. Throws `Failure`. */
async function post(
  { client, errors }: Sdk,
  path: string,
  body: object,
  signal: AbortSignal,
  stallMs: number,
): Promise<Response> {
  const start = performance.now();
  try {
    return await client.post(path, { body, signal }).asResponse();
  } catch (error) {
    if (error instanceof errors.APIError && error.status) {
      throw new Failure("refused", error.error?.body, error.status, error.headers);
    }
    // The SDK gives the same error for its own timer and for a connection that was never made.
    const isStalled = error instanceof errors.APIConnectionTimeoutError && performance.now() - start > stallMs * 0.9;
    throw isStalled ? new Failure("stalled") : new Failure("unreachable", error);
  }
}

const MAX_KEPT_BODY = 64 * 1024;

function isProgress({ event, data }: EventSourceMessage): boolean {
  return data !== "" && event !== "ping" && event !== "keepalive";
}

/**
 * The server-sent events of a response, one batch for each read from the network. Throws `Failure`, also when only
 * comments and pings have come for `stallMs`.
 */
export async function* readEvents(response: Response, stallMs: number): AsyncGenerator<EventSourceMessage[]> {
  const batch: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => batch.push(event) });
  // `TextDecoder` would go through UTF-16, at several times the cost.
  const decoder = new StringDecoder();
  let hasEvents = false;
  let start = "";
  const body = bodyOf(response);
  let isReading = true;
  let hasStalled = false;
  const stall = setTimeout(() => {
    // Time that the caller spends between reads does not count as the server stalling.
    if (!isReading) return;
    hasStalled = true;
    body.destroy();
  }, stallMs);
  try {
    for await (const bytes of body) {
      const text = hasEvents || start ? decoder.write(bytes) : decoder.write(bytes).replace(/^\uFEFF/, "");
      parser.feed(text);
      hasEvents ||= batch.length > 0;
      if (!hasEvents && start.length < MAX_KEPT_BODY) start += text;
      if (!batch.some(isProgress)) continue;
      isReading = false;
      yield batch.splice(0);
      isReading = true;
      stall.refresh();
    }
  } catch (error) {
    throw hasStalled ? new Failure("stalled") : new Failure("cut", error);
  } finally {
    clearTimeout(stall);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n");
  if (batch.length > 0) return yield batch;
  if (hasEvents) return;
  // The content type alone does not decide: some servers stream under a wrong one.
  const claimsToStream = response.headers.get("content-type")?.includes("text/event-stream");
  throw new Failure(claimsToStream ? "cut" : "not_a_stream", start);
}

/** Turns batches of events into chunks, at most one for each block in a batch. Throws `Failure`. */
export async function* readReply(
  batches: AsyncIterable<EventSourceMessage[]>,
  decoder: Decoder,
): AsyncGenerator<ModelChunk> {
  let finish: ModelFinish | undefined;
  let failure: unknown;
  try {
    for await (const events of batches) {
      for (const event of events) finish ??= decoder.read(event);
      if (finish) break;
      for (const delta of decoder.blocks.take()) yield delta;
    }
  } catch (error) {
    failure = error;
  }
  finish ??= decoder.finishEarly?.(failure);
  // Pass on the deltas that came before a failure, even those from the same network read.
  yield* decoder.blocks.take();
  if (!finish) throw failure ?? new Failure("cut");
  yield finish;
}
