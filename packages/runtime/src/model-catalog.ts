import type { Model } from "@coppice/agent";
import { createChatCompletionsModel, createDemoModel } from "@coppice/models";
import { CoppiceError } from "@coppice/protocol";
import type { Config } from "./home/config.ts";

export const DEMO = "demo";

export const OPENAI_URL = "https://api.openai.com/v1";
const OPENAI_DEFAULT_MODEL = "gpt-5-mini";

/** Turns a model's name, `provider:name` or a bare name for the default provider, into a model. */
export class ModelCatalog {
  readonly defaultName: string;
  readonly #hasProvider: boolean;
  readonly #models = new Map<string, Model>([[DEMO, createDemoModel()]]);

  constructor(private readonly config: Config) {
    const { apiKey, baseUrl } = config.openai;
    this.#hasProvider = Boolean(apiKey || baseUrl);
    // A server with one model loaded, such as llama.cpp, takes any name.
    this.defaultName = this.#hasProvider ? (config.modelName ?? (baseUrl ? "default" : OPENAI_DEFAULT_MODEL)) : DEMO;
  }

  get(name = this.defaultName): Model {
    const model = this.#models.get(name) ?? this.#create(name);
    this.#models.set(name, model);
    return { ...model, contextWindow: this.config.contextWindow ?? (name === DEMO ? 32_000 : undefined) };
  }

  #create(name: string): Model {
    if (!this.#hasProvider) {
      throw new CoppiceError(
        "invalid_request",
        `model: no provider is set for "${name}". Set OPENAI_API_KEY or OPENAI_BASE_URL in ${this.config.home.envFile} and restart, or use the model "${DEMO}".`,
      );
    }
    const { apiKey, baseUrl = OPENAI_URL } = this.config.openai;
    return createChatCompletionsModel({
      name,
      modelId: name.replace(/^openai:/, ""),
      baseUrl,
      apiKey,
      network: this.config.network,
    });
  }
}
