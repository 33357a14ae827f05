import { type Model, ModelError } from "@coppice/agent";
import {
  createAnthropicModel,
  createChatCompletionsModel,
  createDemoModel,
  createResponsesModel,
  type ModelOptions,
} from "@coppice/models";
import type { ModelList, Price, WireProtocol } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import { ModelFacts } from "./model-facts.ts";
import { costAt } from "./prices.ts";
import type { Provider } from "./provider.ts";
import { DEMO, type Providers } from "./providers.ts";

const DEMO_WINDOW = 32_000;

const ADAPTERS: Record<WireProtocol, (options: ModelOptions) => Model> = {
  "chat-completions": createChatCompletionsModel,
  responses: createResponsesModel,
  anthropic: createAnthropicModel,
};

interface Metering {
  contextWindow?: number;
  priceFor(inputTokens: number): Price | undefined;
  onWindow?(window: number): Promise<void>;
}

/** Fills in each reply's cost, unless the provider gave one, and passes on what an overflow says of the window. */
function metered(model: Model, { contextWindow, priceFor, onWindow }: Metering): Model {
  return {
    name: model.name,
    contextWindow,
    async *stream(request, context) {
      try {
        for await (const chunk of model.stream(request, context)) {
          if (chunk.kind !== "finish" || !chunk.usage || chunk.usage.cost !== undefined) {
            yield chunk;
            continue;
          }
          const price = priceFor(chunk.usage.input);
          yield price ? { ...chunk, usage: { ...chunk.usage, cost: costAt(price, chunk.usage) } } : chunk;
        }
      } catch (error) {
        if (error instanceof ModelError && error.contextWindow) await onWindow?.(error.contextWindow);
        throw error;
      }
    },
  };
}

/** Turns a model's name into a model that knows its window and its price. */
export class ModelCatalog {
  readonly #facts: ModelFacts;
  /** Kept, since an adapter learns what its server accepts. */
  readonly #adapters = new Map<string, Model>();

  constructor(
    private readonly providers: Providers,
    private readonly config: Config,
  ) {
    this.#facts = new ModelFacts(config);
  }

  close(): void {
    this.#facts.close();
  }

  /** Throws what `open` would, with what to set. */
  check(name: string): void {
    if (name !== DEMO) this.providers.resolve(name);
  }

  list(provider: Provider): Promise<ModelList> {
    return this.#facts.list(provider);
  }

  async open(name = this.providers.defaultModel): Promise<Model> {
    if (name === DEMO) {
      const contextWindow = this.config.contextWindow ?? DEMO_WINDOW;
      return metered(createDemoModel(), { contextWindow, priceFor: () => ({ input: 0, output: 0 }) });
    }
    const { provider, modelId } = this.providers.resolve(name);
    const factsFor = await this.#facts.lookUp(provider, modelId);
    const { contextWindow, maxOutputTokens } = factsFor();
    const { protocol, baseUrl, apiKey, preset } = provider;
    const startsInThinking = provider.models?.[modelId]?.startsInThinking;
    const options = {
      name,
      modelId,
      baseUrl,
      apiKey,
      preset,
      maxOutputTokens,
      startsInThinking,
      network: this.config.network,
    };
    const key = JSON.stringify([protocol, options]);
    const adapter = this.#adapters.get(key) ?? ADAPTERS[protocol](options);
    this.#adapters.set(key, adapter);
    return metered(adapter, {
      contextWindow,
      priceFor: (inputTokens) => factsFor(inputTokens).price,
      onWindow: (window) => this.#facts.rememberWindow(provider, modelId, window),
    });
  }
}
