import type { APIError } from "openai";
import type { Endpoint } from "./endpoint.ts";
import { type Post, postWith } from "./post.ts";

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

  return postWith(new Client(), sdk, stallMs);
}
