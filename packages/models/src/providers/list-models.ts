import { MASK, type ModelList, messageOf, parseJson, type WireProtocol } from "@coppice/protocol";
import * as z from "zod";
import { type Endpoint, endpointOf, type ModelOptions } from "../endpoint.ts";
import { explain, Failure, SHORTEST_REAL_KEY } from "../failure.ts";
import type { NetworkOptions } from "../network.ts";
import type { Provider } from "./provider.ts";

interface ListOptions extends Pick<ModelOptions, "baseUrl" | "apiKey" | "network" | "preset"> {
  protocol: WireProtocol;
}

export interface ListedModel {
  id: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  /** It is to be shut down, or has been. */
  isDeprecated?: boolean;
  /** The day of that, as YYYY-MM-DD. */
  endsOn?: string;
  /** Unset where the list does not say. */
  takesTools?: boolean;
  /** In seconds since 1970. */
  created?: number;
  /** In US dollars for a million tokens. */
  price?: { input: number; output: number; cached?: number; cacheWritten?: number };
}

const TIMEOUT_MS = 20_000;

const Tokens = z.int().positive().optional().catch(undefined);
// OpenRouter gives dollars for one token, as text, and -1 where the price varies.
const PerMillion = z
  .string()
  .min(1)
  .transform((text) => Number((Number(text) * 1e6).toPrecision(12)))
  .pipe(z.number().min(0));

const Day = z
  .string()
  .transform((time) => time.slice(0, 10))
  .pipe(z.iso.date())
  .optional()
  .catch(undefined);

const Row = z.object({
  id: z.string().min(1),
  meta: z.object({ n_ctx: Tokens }).optional().catch(undefined), // llama.cpp
  max_model_len: Tokens, // vLLM
  context_length: Tokens, // OpenRouter
  context_window: Tokens, // Groq
  max_context_length: Tokens, // Mistral
  max_input_tokens: Tokens, // Anthropic
  max_tokens: Tokens,
  max_completion_tokens: Tokens,
  top_provider: z.object({ max_completion_tokens: Tokens }).optional().catch(undefined),
  created: z.number().optional().catch(undefined),
  shutdown_date: Day, // OpenAI
  expiration_date: Day, // OpenRouter
  deprecation: Day, // Mistral
  lifecycle: z.string().optional().catch(undefined), // Anthropic
  supported_parameters: z.array(z.string()).optional().catch(undefined), // OpenRouter
  capabilities: z.object({ function_calling: z.boolean() }).optional().catch(undefined), // Mistral
  pricing: z
    .object({
      prompt: PerMillion,
      completion: PerMillion,
      input_cache_read: PerMillion.optional(),
      input_cache_write: PerMillion.optional(),
    })
    .optional()
    .catch(undefined),
});

const Rows = z.array(Row.optional().catch(undefined));
// Ollama's list is null while it has no model.
const List = z.union([Rows, z.object({ data: Rows.nullable() }).transform(({ data }) => data ?? [])]);

function modelOf({ id, pricing, ...row }: z.infer<typeof Row>): ListedModel {
  // Anthropic lists no retired models, and one may outlive its `retires_at`.
  const endsOn = row.shutdown_date ?? row.expiration_date;
  const isDeprecated = endsOn || row.deprecation || (row.lifecycle ?? "active") !== "active";
  return {
    id,
    ...(isDeprecated && { isDeprecated: true, endsOn }),
    takesTools: row.supported_parameters?.includes("tools") ?? row.capabilities?.function_calling,
    created: row.created,
    contextWindow:
      row.meta?.n_ctx ??
      row.max_model_len ??
      row.context_length ??
      row.context_window ??
      row.max_context_length ??
      row.max_input_tokens,
    maxOutputTokens: row.max_tokens ?? row.max_completion_tokens ?? row.top_provider?.max_completion_tokens,
    price: pricing && {
      input: pricing.prompt,
      output: pricing.completion,
      cached: pricing.input_cache_read,
      cacheWritten: pricing.input_cache_write,
    },
  };
}

function requestFor(protocol: WireProtocol, { baseUrl, query, apiKey }: Endpoint): [URL, Record<string, string>] {
  const isAnthropic = protocol === "anthropic";
  const url = new URL(isAnthropic ? `${baseUrl.replace(/\/v1$/, "")}/v1/models` : `${baseUrl}/models`);
  url.search = String(new URLSearchParams({ ...query, ...(isAnthropic && { limit: "1000" }) }));
  if (isAnthropic) return [url, { "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }];
  return [url, apiKey ? { authorization: `Bearer ${apiKey}` } : {}];
}

/** The models that a server offers, with whatever it says of their windows and prices. Throws `ModelError`, with a `Cause`. */
export async function listModels({ protocol, ...options }: ListOptions, signal: AbortSignal): Promise<ListedModel[]> {
  const endpoint = endpointOf({ ...options, name: "this provider", modelId: "" });
  const [url, headers] = requestFor(protocol, endpoint);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const init = { headers, signal: AbortSignal.any([signal, timeout]) };
    if (options.preset === "openrouter") {
      // This provider's list of models is public, so the key must be checked separately.
      const check = await endpoint.fetch(`${endpoint.baseUrl}/key`, init);
      const words = await check.text();
      if (check.status === 401) throw new Failure("refused", words, check.status);
    }
    const response = await endpoint.fetch(url, init);
    const body = await response.text();
    if (!response.ok) throw new Failure("refused", body, response.status, response.headers);
    const rows = List.safeParse(parseJson(body)).data;
    if (!rows) throw new Failure("not_a_list", body);
    return rows.flatMap((row) => (row ? [modelOf(row)] : []));
  } catch (error) {
    signal.throwIfAborted();
    const failure =
      error instanceof Failure ? error : new Failure("unreachable", timeout.aborted ? timeout.reason : error);
    throw explain(failure, endpoint);
  }
}

export interface ServerList extends ModelList {
  models: ListedModel[];
}

const KIND_BY_CAUSE = new Map<unknown, "key" | "unreachable">([
  ["key", "key"],
  ["unreachable", "unreachable"],
  ["certificate", "unreachable"],
  ["proxy", "unreachable"],
]);

/** Asks a provider for its models, which costs nothing. Never rejects. */
export async function fetchServerList(
  { protocol, preset, baseUrl, apiKey }: Provider,
  network: NetworkOptions,
  signal = new AbortController().signal,
): Promise<ServerList> {
  try {
    const listed = await listModels({ protocol, preset, baseUrl, apiKey, network }, signal);
    // Gemini lists its models as `models/<id>`, but requests take the bare id.
    const models = listed.map((model) => ({ ...model, id: model.id.replace(/^models\/(?=gem)/, "") }));
    const withoutKey = (_: string, value: unknown): unknown =>
      typeof value === "string" && apiKey && apiKey.length >= SHORTEST_REAL_KEY
        ? value.replaceAll(apiKey, MASK)
        : value;
    return { models: JSON.parse(JSON.stringify(models, withoutKey)) };
  } catch (error) {
    const kind = KIND_BY_CAUSE.get(error instanceof Error && error.cause) ?? "no_list";
    return { models: [], problem: { kind, message: messageOf(error) } };
  }
}
