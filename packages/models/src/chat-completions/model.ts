import { isDeepStrictEqual } from "node:util";
import type { Model, ModelChunk, ModelRequest, StreamContext } from "@coppice/agent";
import { type Endpoint, endpointOf, type ModelOptions } from "../endpoint.ts";
import { explain, Failure } from "../failure.ts";
import { loadOpenAiSdk } from "../openai-sdk.ts";
import type { Post } from "../post.ts";
import { readEvents } from "../read-events.ts";
import { decode } from "./decode.ts";
import { type Dialect, dialectOf, dialectsAfter } from "./dialect.ts";
import { encode } from "./encode.ts";

const PATH = "/chat/completions";

/** A model behind OpenAI's Chat Completions API, or any server that speaks it. */
export function createChatCompletionsModel(options: ModelOptions): Model {
  let post: Post | undefined;
  let acceptedDialect: Dialect | undefined;

  async function send(endpoint: Endpoint, request: ModelRequest, context: StreamContext): Promise<Response> {
    post ??= await loadOpenAiSdk(endpoint);
    let dialect = acceptedDialect ?? dialectOf(endpoint.baseUrl, options.preset);
    for (;;) {
      context.signal.throwIfAborted();
      const body = encode(request, options, dialect);
      await context.onRequest({ protocol: "chat-completions", url: endpoint.baseUrl + PATH, body });
      try {
        const response = await post(PATH, body, context.signal);
        acceptedDialect = dialect;
        return response;
      } catch (error) {
        const others = error instanceof Failure ? dialectsAfter(error, dialect) : [];
        const another = others.find((other) => !isDeepStrictEqual(encode(request, options, other), body));
        if (!another) throw error;
        dialect = another;
      }
    }
  }

  async function* stream(request: ModelRequest, context: StreamContext): AsyncGenerator<ModelChunk> {
    const { signal } = context;
    signal.throwIfAborted();
    const endpoint = endpointOf(options);
    // The SDK never removes its listener, so it gets a signal that ends with the request, not the run's.
    const connection = new AbortController();
    const close = (): void => connection.abort();
    signal.addEventListener("abort", close);
    try {
      const onRequest: StreamContext["onRequest"] = (sent) => context.onRequest(sent);
      const response = await send(endpoint, request, { onRequest, signal: connection.signal });
      const startsInThinking = options.startsInThinking && request.reasoningEffort !== "none";
      const events = readEvents(response, endpoint.stallMs);
      for await (const chunk of decode(events, { modelName: options.name, startsInThinking })) {
        signal.throwIfAborted();
        yield chunk;
      }
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Failure ? explain(error, endpoint) : error;
    } finally {
      signal.removeEventListener("abort", close);
    }
  }

  return { name: options.name, stream };
}
