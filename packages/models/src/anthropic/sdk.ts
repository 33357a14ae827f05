import type { APIError } from "@anthropic-ai/sdk";
import type { Endpoint } from "../endpoint.ts";
import { type Post, postWith } from "../post.ts";

export async function loadAnthropicSdk({ baseUrl, query, apiKey, fetch, stallMs }: Endpoint): Promise<Post> {
  const sdk = await import("@anthropic-ai/sdk");

  class Client extends sdk.BaseAnthropic {
    constructor() {
      // Whatever is left undefined here, the SDK takes from the environment. Without a key it looks for a profile.
      super({
        baseURL: baseUrl,
        defaultQuery: query,
        apiKey: apiKey ?? "unused",
        webhookKey: null,
        openTelemetry: false,
        logLevel: "off",
        maxRetries: 0,
        streamIdleTimeout: null,
        fetch,
        timeout: stallMs,
      });
      // No option keeps out ANTHROPIC_CUSTOM_HEADERS, which the constructor merges into these.
      Object.assign(Reflect.get<object, string>(this, "_options"), {
        defaultHeaders: apiKey ? {} : { Authorization: null },
      });
    }

    /** Keeps the body as it came, JSON or not. */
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
