import {
  ApiKey,
  BaseUrl,
  CoppiceError,
  type Kept,
  ModelFacts,
  type Preset,
  type ProviderInfo,
  ProviderName,
  WireProtocol,
} from "@coppice/protocol";
import * as z from "zod";
import type { NetworkOptions } from "../network.ts";
import type { LearnedList } from "./context-windows.ts";

function hosted(id: string, label: string, baseUrl: string, protocol: WireProtocol = "chat-completions"): Preset {
  return { id, label, baseUrl, protocol, needsKey: true };
}

function local(id: string, label: string, port: number): Preset {
  return { id, label, baseUrl: `http://localhost:${port}/v1`, protocol: "chat-completions", needsKey: false };
}

export const PRESETS: Preset[] = [
  hosted("openai", "OpenAI", "https://api.openai.com/v1", "responses"),
  hosted("anthropic", "Anthropic", "https://api.anthropic.com", "anthropic"),
  hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
  hosted("deepseek", "DeepSeek", "https://api.deepseek.com/v1"),
  hosted("dashscope", "DashScope", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
  hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
  hosted("groq", "Groq", "https://api.groq.com/openai/v1"),
  hosted("mistral", "Mistral", "https://api.mistral.ai/v1"),
  local("ollama", "Ollama", 11434),
  local("lmstudio", "LM Studio", 1234),
  local("vllm", "vLLM", 8000),
  local("llamacpp", "llama.cpp", 8080),
];

/** As a model's name, it leaves the choice to Coppice. A server that lists none is sent it as it is. */
export const ANY_MODEL = "default";
const OPENAI_HOST = /(^|\.)api\.openai\.com$/;

const ModelSettings = z.strictObject({
  ...ModelFacts.shape,
  maxOutputTokens: z.int().positive().optional(),
  startsInThinking: z.boolean().optional().describe("The model never sends its opening `<think>`."),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

export interface Provider extends Omit<ProviderInfo, "hasKey"> {
  apiKey?: string;
  /** The variable that should hold the key. */
  apiKeyEnv?: string;
  models?: Record<string, ModelSettings>;
}

const PRESET_IDS = PRESETS.map(({ id }) => id);
const PRESET_PROBLEM = `must be one of ${PRESET_IDS.join(", ")}`;

/** `providers` in `coppice.json`. */
export const ProviderSettings = z
  .record(
    ProviderName,
    z.strictObject({
      preset: z.enum(PRESET_IDS, PRESET_PROBLEM).optional(),
      protocol: WireProtocol.optional(),
      baseUrl: BaseUrl.optional(),
      apiKeyEnv: z
        .string()
        .regex(/^[A-Z_][A-Z0-9_]*$/, "must be the name of a variable, such as DEEPSEEK_API_KEY, and not the key")
        .optional()
        .describe("The variable that holds the key."),
      model: z.string().trim().min(1).optional().describe("Its default model."),
      models: z
        .record(z.string(), ModelSettings)
        .optional()
        .describe("Windows and prices. A price is in US dollars for a million tokens."),
    }),
    {
      error: ({ code }) =>
        code === "invalid_key" ? "a name has only small letters, digits, dots and dashes" : undefined,
    },
  )
  .default({});

/** The file of the providers that were connected on the page, the oldest first. */
export const ConnectedFile = z.object({
  defaultProvider: z.string().optional(),
  /** Names of providers that were removed, so that `name:model` is not taken for a model of the default one. */
  removed: z.array(z.string()).optional(),
  providers: z.array(
    z.object({
      name: ProviderName,
      preset: z.string().optional(),
      protocol: WireProtocol,
      baseUrl: BaseUrl,
      apiKey: ApiKey.optional(),
      model: z.string().optional(),
    }),
  ),
});
export type ConnectedFile = z.infer<typeof ConnectedFile>;

type Address = Pick<Provider, "preset" | "protocol" | "baseUrl">;

/** Fills in what the preset says. `where` starts the names of fields in an error. */
export function addressOf({ preset: id, protocol, baseUrl }: Partial<Address>, where = ""): Address {
  const preset = PRESETS.find((each) => each.id === id);
  if (id !== undefined && !preset) throw new CoppiceError("invalid_request", `${where}preset: ${PRESET_PROBLEM}`);
  const url = baseUrl ?? preset?.baseUrl;
  if (!url) throw new CoppiceError("invalid_request", `${where}baseUrl: give the server's URL, or a preset`);
  // OpenAI's newer models take tools only through Responses.
  const usual = OPENAI_HOST.test(new URL(url).hostname) ? "responses" : "chat-completions";
  return { preset: id, protocol: protocol ?? preset?.protocol ?? usual, baseUrl: url };
}

export function infoOf({ name, source, preset, protocol, baseUrl, model, apiKey }: Provider): ProviderInfo {
  return { name, source, preset, protocol, baseUrl, model, hasKey: apiKey !== undefined };
}

/** What the server's settings say of models. */
export interface ModelsConfig {
  /** Those of the environment and of `coppice.json`. */
  providers: Provider[];
  /** The providers that were connected on the page. */
  connected: Kept<ConnectedFile>;
  learnedWindows: Kept<LearnedList>;
  file: { providers: z.infer<typeof ProviderSettings> };
  home: { envFile: string; settingsFile: string };
  network: NetworkOptions;
  modelName?: string;
  /** Overrides what is known of any model. */
  contextWindow?: number;
}
