import { Failure } from "./failure.ts";

/** Sends one request, and gives a 2xx response whose body is still unread. Throws `Failure`. */
export type Post = (path: string, body: object, signal: AbortSignal) => Promise<Response>;

interface SdkClient {
  post(path: string, options: { body: object; signal: AbortSignal }): { asResponse(): Promise<Response> };
}

interface SdkErrors {
  APIError: new (...args: never[]) => { status?: number; headers?: Headers; error?: { body?: unknown } };
  APIConnectionTimeoutError: new () => Error;
}

/** For either maker's SDK. The client must keep the whole body of a refusal as `error.body`. */
export function postWith(client: SdkClient, sdk: SdkErrors, stallMs: number): Post {
  return async (path, body, signal) => {
    const start = performance.now();
    try {
      return await client.post(path, { body, signal }).asResponse();
    } catch (error) {
      if (error instanceof sdk.APIError && error.status) {
        throw new Failure("refused", error.error?.body, error.status, error.headers);
      }
      // The SDK gives the same error for its own timer and for a connection that was never made.
      const isStalled = error instanceof sdk.APIConnectionTimeoutError && performance.now() - start > stallMs * 0.9;
      throw isStalled ? new Failure("stalled") : new Failure("unreachable", error);
    }
  };
}
