import { type Model, ModelError, type ModelFinish } from "@coppice/agent";
import type { ModelList, Price, Usage, WireProtocol } from "@coppice/protocol";
import { namesOf } from "./choose-model.ts";
import { noticeOfDroppedStart } from "./context-windows.ts";
import { ModelFacts } from "./model-facts.ts";
import { costAt } from "./prices.ts";
import { ANY_MODEL, type ModelsConfig, type Provider } from "./provider.ts";
import { DEMO, type Providers } from "./providers.ts";

const DEMO_WINDOW = 32_000;
const SMALL_WINDOW = 16_000;

const ADAPTERS = {
  "chat-completions": "createChatCompletionsModel",
  responses: "createResponsesModel",
  anthropic: "createAnthropicModel",
} as const satisfies Record<WireProtocol, string>;

/** Fills in the cost, unless the provider gave one. */
function withCost(usage: Usage, price: Price | undefined): Usage {
  return !price || usage.cost !== undefined ? usage : { ...usage, cost: costAt(price, usage) };
}

function priced(finish: ModelFinish, price: Price | undefined): ModelFinish {
  return finish.usage ? { ...finish, usage: withCost(finish.usage, price) } : finish;
}

export type OpenModel = Model & { sentTo?: { provider: string; host: string } };

/** Turns a model's name into a model that knows its window and its price. */
export class ModelCatalog {
  /** Applied to each model that is opened by its name, to count its calls. */
  wrap = (model: OpenModel): OpenModel => model;
  readonly #facts: ModelFacts;
  /** Kept, since an adapter learns what its server accepts. */
  readonly #adapters = new Map<string, Model>();

  constructor(
    private readonly providers: Providers,
    private readonly config: ModelsConfig,
  ) {
    this.#facts = new ModelFacts(config);
  }

  close(): void {
    this.#facts.close();
  }

  list(provider: Provider): Promise<ModelList> {
    return this.#facts.list(provider);
  }

  /** The name of the model that a run gets if it names none. Waits at most a second for a provider's list. */
  async defaultModel(): Promise<string> {
    const name = this.providers.defaultModel;
    const provider = this.providers.all.find((each) => name === `${each.name}:${ANY_MODEL}`);
    return provider ? `${provider.name}:${await this.#facts.choose(provider, true)}` : name;
  }

  /** For a request that another agent made. The server is not asked, and need not be a configured provider's. */
  async describe(baseUrl: string, modelId: string): Promise<{ contextWindow?: number; priced(usage: Usage): Usage }> {
    const unlisted: Provider = { name: "", source: "page", protocol: "chat-completions", baseUrl };
    const provider = this.providers.all.find((each) => each.baseUrl === baseUrl) ?? unlisted;
    const factsFor = await this.#facts.known(provider, modelId);
    return { contextWindow: factsFor().contextWindow, priced: (usage) => withCost(usage, factsFor(usage.input).price) };
  }

  async open(name = this.providers.defaultModel): Promise<OpenModel> {
    return this.wrap(await this.#open(name));
  }

  async #open(name: string): Promise<OpenModel> {
    if (name === DEMO) {
      const demo = (await import("../demo/model.ts")).createDemoModel();
      return {
        name: demo.name,
        contextWindow: this.config.contextWindow ?? DEMO_WINDOW,
        async *stream(request, context) {
          for await (const chunk of demo.stream(request, context)) {
            yield chunk.kind === "finish" ? priced(chunk, { input: 0, output: 0 }) : chunk;
          }
        },
      };
    }
    const { provider, modelId } = this.providers.resolve(name);
    const sentTo = { provider: provider.name, host: new URL(provider.baseUrl).host };
    return { ...(await this.openAt(provider, modelId, name)), sentTo };
  }

  /** The provider need not be stored. */
  async openAt(provider: Provider, wanted: string, givenName?: string): Promise<Model> {
    const facts = this.#facts;
    const modelId = wanted === ANY_MODEL ? await facts.choose(provider) : wanted;
    const name = givenName && modelId === wanted ? givenName : `${provider.name}:${modelId}`;
    const factsFor = await facts.lookUp(provider, modelId);
    const { contextWindow, maxOutputTokens } = factsFor();
    const { protocol, baseUrl, apiKey, preset } = provider;
    const settings = provider.models?.[modelId];
    const { network } = this.config;
    const startsInThinking = settings?.startsInThinking;
    const options = { name, modelId, baseUrl, apiKey, preset, maxOutputTokens, startsInThinking, network };
    const key = JSON.stringify([protocol, options]);
    const create = (await import("../adapters.ts"))[ADAPTERS[protocol]];
    const adapter = this.#adapters.get(key) ?? create(options);
    this.#adapters.set(key, adapter);
    const ownWindow = this.config.contextWindow ?? settings?.contextWindow ?? Number.POSITIVE_INFINITY;
    let watchesForDrops = contextWindow === undefined;

    return {
      name,
      contextWindow,
      async load(signal) {
        const window = await facts.askOllamaForWindow(provider, options, signal);
        if (!window) return {};
        watchesForDrops = false;
        const notice = `Ollama gives ${modelId} a window of only ${window} tokens, so little of the conversation fits. Raise the context length in its settings, or start it with OLLAMA_CONTEXT_LENGTH=64000.`;
        return { contextWindow: Math.min(window, ownWindow), ...(window < SMALL_WINDOW && { notice }) };
      },
      async *stream(request, context) {
        try {
          for await (const chunk of adapter.stream(request, context)) {
            if (chunk.kind !== "finish" || !chunk.usage) yield chunk;
            else {
              const dropped = watchesForDrops ? noticeOfDroppedStart(name, request, chunk.usage) : undefined;
              if (dropped) watchesForDrops = false;
              yield { ...priced(chunk, factsFor(chunk.usage.input).price), notice: chunk.notice ?? dropped };
            }
          }
        } catch (error) {
          if (!(error instanceof ModelError)) throw error;
          if (error.contextWindow) await facts.rememberWindow(provider, modelId, error.contextWindow);
          if (error.cause !== "unknown_model" && error.cause !== "address") throw error;
          const others = namesOf((await facts.listed(provider)).filter(({ id }) => id !== modelId));
          throw others ? new ModelError(`${error.message} It lists ${others}.`, { cause: error.cause }) : error;
        }
      },
    };
  }
}
