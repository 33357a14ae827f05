import type { APIError } from "openai";
import type { Endpoint } from "./endpoint.ts";
import { Failure } from "./failure.ts";

/** Sends one request, and gives a 2xx response whose body is still unread. Throws `Failure`. */
export type Post = (path: string, body: object, signal: AbortSignal) => Promise<Response>;

export async function loadOpenAiSdk({ baseUrl, query, apiKey, fetch, stallMs }: Endpoint): Promise<Post> {
  const sdk = await import("openai");

  class Client extends sdk.OpenAI {
    constructor() {
      // Whatever is left undefined here, the SDK takes from the environment.
      super({
        baseURL: baseUrl,
        defaultQuery: query,
        apiKey: apiKey ?? "unused",
        adminAPIKey: null,
        organization: null,
        project: null,
        webhookSecret: null,
        logLevel: "off",
        maxRetries: 0,
        fetch,
        timeout: stallMs,
      });
      // No option keeps out OPENAI_CUSTOM_HEADERS, which the constructor merges into these.
      this._options.defaultHeaders = apiKey ? {} : { Authorization: null };
    }

    /** The SDK would keep only the body's `error` field, and many servers put their words elsewhere. */
    protected override makeStatusError(
      status: number,
      json: object,
      text: string | undefined,
      headers: Headers,
    ): APIError {
      return new sdk.APIError(status, { body: json ?? text }, undefined, headers);
    }
  }

  const client = new Client();
  return async (path, body, signal) => {
    const start = performance.now();
    try {
      return await client.post(path, { body, signal }).asResponse();
    } catch (error) {
      if (error instanceof sdk.APIError && error.status)
        throw new Failure("refused", error.error.body, error.status, error.headers);
      // The SDK gives the same error for its own timer and for a connection that was never made.
      const isStalled = error instanceof sdk.APIConnectionTimeoutError && performance.now() - start > stallMs * 0.9;
      throw isStalled ? new Failure("stalled") : new Failure("unreachable", error);
    }
  };
}
