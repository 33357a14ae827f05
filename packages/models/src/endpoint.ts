import { ModelError } from "@coppice/agent";
import { type Fetch, fetchFor, type NetworkOptions } from "./network.ts";

export interface ModelOptions {
  /** As users write it, `provider:name`. */
  name: string;
  /** As the server knows it. */
  modelId: string;
  baseUrl: string;
  /** Left out for a local server, which then gets no Authorization header. */
  apiKey?: string;
  /** The kind of server, such as `groq` or `llamacpp`, where its host does not tell. */
  preset?: string;
  /** The most that the model can write in one reply. */
  maxOutputTokens?: number;
  /** The model's text begins inside a `<think>` whose opening tag is never sent. */
  startsInThinking?: boolean;
  network?: NetworkOptions;
}

export interface Endpoint {
  /** Has no query and no trailing slash, and is safe to show. */
  baseUrl: string;
  query: Record<string, string>;
  modelId: string;
  apiKey?: string;
  fetch: Fetch;
  /** The longest wait for a reply's headers, and then for each of its events. */
  stallMs: number;
}

// Plain HTTP means a model on this machine or near it, which may take very long to read a prompt.
const DEFAULT_STALL_SECONDS = { "https:": 600, "http:": 3600 };

/** Refuses what `fetch` would refuse, since its own errors quote the secret. */
export function endpointOf({ name, modelId, baseUrl, apiKey, network = {} }: ModelOptions): Endpoint {
  const url = URL.parse(baseUrl);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new ModelError(`The base URL of ${name} is no HTTP address. Write it like http://localhost:8080/v1.`);
  }
  if (url.username || url.password) {
    throw new ModelError(`The base URL of ${name} holds a user name or password. Remove it, and set an API key.`);
  }
  const key = apiKey?.trim() || undefined;
  if (key && /[^ -~]/.test(key)) {
    throw new ModelError(`The API key of ${name} holds a line break or a character that no key has. Copy it again.`);
  }
  const path = url.pathname.replace(/\/+$/, "");
  return {
    baseUrl: url.origin + path,
    query: Object.fromEntries(url.searchParams),
    modelId,
    apiKey: key,
    fetch: fetchFor(url, network),
    stallMs: Math.ceil((network.stallSeconds ?? DEFAULT_STALL_SECONDS[url.protocol]) * 1000),
  };
}
