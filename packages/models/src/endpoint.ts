import { ModelError } from "@coppice/agent";

export interface ModelOptions {
  /** As users write it, such as `openai:gpt-5`. */
  name: string;
  /** As the server knows it, such as `gpt-5`. */
  modelId: string;
  baseUrl: string;
  /** Left out for a local server, which then gets no Authorization header. */
  apiKey?: string;
}

export interface Endpoint {
  /** Has no query and no trailing slash, and is safe to show. */
  baseUrl: string;
  query: Record<string, string>;
  modelId: string;
  apiKey?: string;
}

/** Refuses what `fetch` would refuse, since its own errors quote the secret. */
export function endpointOf({ name, modelId, baseUrl, apiKey }: ModelOptions): Endpoint {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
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
  return { baseUrl: url.origin + path, query: Object.fromEntries(url.searchParams), modelId, apiKey: key };
}
