import { isDeepStrictEqual } from "node:util";
import type { Model, ModelChunk, ModelFinish, ModelRequest, StreamContext } from "@coppice/agent";
import type { BlockDelta } from "@coppice/protocol";
import type { EventSourceMessage } from "eventsource-parser";
import type { Endpoint, ModelOptions } from "./endpoint.ts";
import { createEndpointModel } from "./endpoint-model.ts";
import { Failure } from "./failure.ts";
import type { Post } from "./post.ts";
import { readEvents } from "./read-events.ts";
import { Replays } from "./replays.ts";

/** Reads one reply, in a protocol that marks its end. */
export interface ReplyReader {
  /** Gives the finish at the last event. Throws `Failure`. */
  read(event: EventSourceMessage): ModelFinish | undefined;
  take(): BlockDelta[];
}

/** One protocol. A `Dialect` is what its servers and models disagree about. */
export interface Wire<Dialect> {
  protocol: string;
  pathAfter(baseUrl: string): string;
  loadSdk(endpoint: Endpoint): Promise<Post>;
  dialect: Dialect;
  /** What to change when a request is refused with these words. */
  complaints: [complaint: RegExp, differences: Partial<Dialect>][];
  /** The words with which signed or encrypted reasoning is refused. */
  staleReplay: RegExp;
  prepare(
    request: ModelRequest,
    dialect: Dialect,
    replays: Replays,
  ): { body: Record<string, unknown>; reader: ReplyReader };
}

async function* decode(batches: AsyncIterable<EventSourceMessage[]>, reader: ReplyReader): AsyncGenerator<ModelChunk> {
  try {
    for await (const events of batches) {
      for (const event of events) {
        const finish = reader.read(event);
        if (finish) return yield* [...reader.take(), finish];
      }
      for (const delta of reader.take()) yield delta;
    }
    throw new Failure("cut");
  } catch (error) {
    // What came before the failure is kept, whichever read it came in.
    yield* reader.take();
    throw error;
  }
}

/** A model that speaks `wire`, and learns from refusals what its server takes. */
export function createWireModel<Dialect>(options: ModelOptions, wire: Wire<Dialect>): Model {
  let post: Post | undefined;
  let acceptedDialect = wire.dialect;

  async function exchange(
    endpoint: Endpoint,
    request: ModelRequest,
    context: StreamContext,
  ): Promise<AsyncIterable<ModelChunk>> {
    post ??= await wire.loadSdk(endpoint);
    const { protocol } = wire;
    const path = wire.pathAfter(endpoint.baseUrl);
    const url = endpoint.baseUrl + path;
    const replays = new Replays(`${url} ${endpoint.modelId}`, request.messages);
    const tried: Dialect[] = [];
    for (let dialect = acceptedDialect; ; ) {
      context.signal.throwIfAborted();
      const { body, reader } = wire.prepare(request, dialect, replays);
      await context.onRequest({ protocol, url, body });
      let response: Response;
      try {
        response = await post(path, body, context.signal);
      } catch (error) {
        if (!(error instanceof Failure) || (error.status !== 400 && error.status !== 422)) throw error;
        if (wire.staleReplay.test(error.message) && replays.drop()) continue;
        tried.push(dialect);
        const another = wire.complaints
          .filter(([complaint]) => complaint.test(error.message))
          .map(([, differences]) => ({ ...dialect, ...differences }))
          .find((candidate) => !tried.some((used) => isDeepStrictEqual(used, candidate)));
        if (!another) throw error;
        dialect = another;
        continue;
      }
      acceptedDialect = dialect;
      return decode(readEvents(response, endpoint.stallMs), reader);
    }
  }

  return createEndpointModel(options, exchange);
}
