import type { Model, ModelChunk, ModelRequest, StreamContext } from "@coppice/agent";
import { type Endpoint, endpointOf, type ModelOptions } from "./endpoint.ts";
import { explain, Failure } from "./failure.ts";

/** Sends one request, and gives its reply. Both throw `Failure`. */
type Exchange = (
  endpoint: Endpoint,
  request: ModelRequest,
  context: StreamContext,
) => Promise<AsyncIterable<ModelChunk>>;

/** What every adapter has in common: the checks of its options, cancelling, and the explanation of failures. */
export function createEndpointModel(options: ModelOptions, exchange: Exchange): Model {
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
      for await (const chunk of await exchange(endpoint, request, { onRequest, signal: connection.signal })) {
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
