import { setTimeout as delay } from "node:timers/promises";
import type { ModelList } from "@coppice/protocol";
import type { ModelOptions } from "../endpoint.ts";
import { isGone, rankModels } from "./choose-model.ts";
import { askOllama, LearnedWindows } from "./context-windows.ts";
import { fetchServerList, type ListedModel, type ServerList } from "./list-models.ts";
import { type Catalogue, cataloguedModels, catalogueOf } from "./prices.ts";
import { ANY_MODEL, type ModelSettings, type ModelsConfig, type Provider } from "./provider.ts";

const LIST_LIFE_MS = 60_000;
const LONGEST_WAIT_MS = 1000;

interface ServerFacts {
  askedAt: number;
  /** Ends with the first answer, or when a run has waited enough. */
  ready?: Promise<unknown>;
  listed: ServerList["models"];
  /** Unset until it has been asked. */
  isOllama?: boolean;
}

/** What is known of models: from the user's settings, else from the provider, else from the catalogue. */
export class ModelFacts {
  readonly #byUrl = new Map<string, ServerFacts>();
  readonly #learned: LearnedWindows;
  readonly #closing = new AbortController();

  constructor(private readonly config: ModelsConfig) {
    this.#learned = new LearnedWindows(config.learnedWindows);
  }

  close(): void {
    this.#closing.abort();
  }

  /** Asks the provider now. Models that the settings name are there even if it lists none. */
  async list(provider: Provider): Promise<ModelList> {
    const [{ models, problem }, catalogue] = await Promise.all([this.#ask(provider), catalogueOf(provider.baseUrl)]);
    const ids = new Set([
      ...Object.keys(provider.models ?? {}),
      ...models.filter((model) => !isGone(model)).map(({ id }) => id),
    ]);
    return {
      problem,
      models: [...ids].map((id) => {
        const { contextWindow, price } = this.#merge(provider, id, catalogue);
        return { id, contextWindow, price };
      }),
    };
  }

  async lookUp(provider: Provider, modelId: string): Promise<(inputTokens?: number) => ModelSettings> {
    const server = this.#renew(provider);
    const [catalogue] = await Promise.all([catalogueOf(provider.baseUrl), server.ready]);
    return (inputTokens) => this.#merge(provider, modelId, catalogue, inputTokens);
  }

  /** Like `lookUp`, but the server is not asked. */
  async known(provider: Provider, modelId: string): Promise<(inputTokens?: number) => ModelSettings> {
    const catalogue = await catalogueOf(provider.baseUrl);
    return (inputTokens) => this.#merge(provider, modelId, catalogue, inputTokens);
  }

  /** What the provider lists, with the catalogue's prices. Unless `skipsRefetch`, one that has listed none is asked again. */
  async listed(provider: Provider, skipsRefetch = false): Promise<ListedModel[]> {
    const server = this.#serverOf(provider);
    if (server.listed.length === 0 && !skipsRefetch) await this.#ask(provider);
    await this.#renew(provider).ready;
    const catalogue = await catalogueOf(provider.baseUrl);
    return server.listed.map((model) => ({ ...model, price: model.price ?? catalogue(model.id).price }));
  }

  /** The model to use when none is named. */
  async choose(provider: Provider, skipsRefetch = false): Promise<string> {
    let models = await this.listed(provider, skipsRefetch);
    if (models.some(({ id }) => id === ANY_MODEL)) return ANY_MODEL;
    // Gateways to Claude often have no list, and a key of OpenAI's may lack the right to read it.
    const maker = provider.protocol === "anthropic" ? "anthropic" : provider.preset;
    if (models.length === 0 && (maker === "anthropic" || maker === "openai")) models = await cataloguedModels(maker);
    return rankModels(models)[0]?.id ?? ANY_MODEL;
  }

  /** Ollama lists no window, and may be behind any local address. */
  async askOllamaForWindow(
    provider: Provider,
    options: ModelOptions,
    signal: AbortSignal,
  ): Promise<number | undefined> {
    const server = this.#serverOf(provider);
    const listsNoWindow = server.listed.length > 0 && server.listed.every(({ contextWindow }) => !contextWindow);
    const mayBeOllama = server.isOllama ?? (listsNoWindow && provider.baseUrl.startsWith("http:"));
    if (provider.preset !== "ollama" && !mayBeOllama) return undefined;
    const { isOllama, window } = await askOllama(options, signal);
    server.isOllama ||= isOllama;
    return window;
  }

  rememberWindow(provider: Provider, modelId: string, window: number): Promise<void> {
    const listed = entryOf(this.#serverOf(provider).listed, modelId)?.contextWindow;
    return this.#learned.remember({ baseUrl: provider.baseUrl, modelId, window, listed });
  }

  #serverOf({ baseUrl }: Provider): ServerFacts {
    const server = this.#byUrl.get(baseUrl) ?? { askedAt: 0, listed: [] };
    this.#byUrl.set(baseUrl, server);
    return server;
  }

  /** Only a provider's first run waits for its list, and not for long. Later ones renew it in the background. */
  #renew(provider: Provider): ServerFacts {
    const server = this.#serverOf(provider);
    if (Date.now() - server.askedAt > LIST_LIFE_MS) this.#ask(provider);
    return server;
  }

  #ask(provider: Provider): Promise<ServerList> {
    const server = this.#serverOf(provider);
    server.askedAt = Date.now();
    const asking = fetchServerList(provider, this.config.network, this.#closing.signal).then((list) => {
      if (!list.problem) server.listed = list.models;
      return list;
    });
    server.ready ??= Promise.race([asking, delay(LONGEST_WAIT_MS, undefined, { ref: false })]);
    return asking;
  }

  #merge(provider: Provider, modelId: string, catalogue: Catalogue, inputTokens?: number): ModelSettings {
    const listed = entryOf(this.#serverOf(provider).listed, modelId);
    const sources: (ModelSettings | undefined)[] = [
      { contextWindow: this.config.contextWindow },
      provider.models?.[modelId],
      { contextWindow: this.#learned.find(provider.baseUrl, modelId, listed?.contextWindow) },
      listed,
      catalogue(modelId, inputTokens),
    ];
    return {
      contextWindow: sources.find((each) => each?.contextWindow)?.contextWindow,
      maxOutputTokens: sources.find((each) => each?.maxOutputTokens)?.maxOutputTokens,
      price: sources.find((each) => each?.price)?.price,
    };
  }
}

/** A server with one model loaded answers to any name. */
function entryOf(listed: ServerList["models"], modelId: string): ModelSettings | undefined {
  return listed.length === 1 ? listed[0] : listed.find(({ id }) => id === modelId);
}
