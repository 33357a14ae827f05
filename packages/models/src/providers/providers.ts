import {
  type Connection,
  CoppiceError,
  describeProblems,
  type ProviderInfo,
  type ProviderList,
  ProviderName,
  whyDisconnected,
} from "@coppice/protocol";
import { ANY_MODEL, addressOf, ConnectedFile, infoOf, type ModelsConfig, PRESETS, type Provider } from "./provider.ts";

export const DEMO = "demo";

const VARIABLES_BY_NAME = new Map([
  ["openai", "OPENAI_API_KEY or OPENAI_BASE_URL"],
  ["responses", "OPENAI_API_KEY or OPENAI_BASE_URL"],
  ["anthropic", "ANTHROPIC_API_KEY"],
]);

/** The providers of the environment, of `coppice.json` and of the page, and which of them a model's name means. */
export class Providers {
  constructor(
    private readonly config: ModelsConfig,
    private readonly secrets: { add(keys: (string | undefined)[]): void },
    private readonly onChange: () => void = () => {},
  ) {
    config.connected.watch(({ providers }) =>
      secrets.add([...config.providers, ...providers].map(({ apiKey }) => apiKey)),
    );
  }

  get all(): Provider[] {
    const { providers, file } = this.config;
    const connected = this.#connected.providers.filter(({ name }) => !providers.some((each) => each.name === name));
    const all = [...providers, ...connected.map((each): Provider => ({ ...each, source: "page" }))].map((each) => ({
      ...each,
      models: file.providers[each.name]?.models,
    }));
    const openai = all.find(({ name, source }) => name === "openai" && source === "environment");
    if (!openai || all.some(({ name }) => name === "responses")) return all;
    const models = { ...openai.models, ...file.providers.responses?.models };
    return [...all, { ...openai, name: "responses", protocol: "responses", models }];
  }

  /** Without `responses` where that is only a second way to the server of `openai`. */
  get distinct(): Provider[] {
    const isAlias = ({ name, source }: Provider): boolean => name === "responses" && source === "environment";
    const { modelName = "" } = this.config;
    const isInUse = this.#default?.name === "responses" || prefixOf(modelName) === "responses";
    return this.all.filter((provider) => isInUse || !isAlias(provider));
  }

  /** It may end in `ANY_MODEL`, which `ModelCatalog` settles. */
  get defaultModel(): string {
    const { modelName, providers } = this.config;
    if (modelName && !this.#chosen && (providers.length || this.#namedBy(modelName))) return modelName;
    const provider = this.#default;
    if (!provider) return DEMO;
    return `${provider.name}:${this.modelOf(provider)}`;
  }

  /** A provider's own default. `MODEL_NAME` counts for the provider that it names, or else for the first configured one. */
  modelOf({ name, model, models = {} }: Provider): string {
    const { modelName = "", providers } = this.config;
    const named = this.#namedBy(modelName);
    if (named?.name === name) return modelName.slice(name.length + 1);
    if (modelName && !named && providers[0]?.name === name) return modelName;
    return model ?? Object.keys(models)[0] ?? ANY_MODEL;
  }

  list(): ProviderList {
    return { providers: this.all.map(infoOf), defaultProvider: this.#default?.name, presets: PRESETS };
  }

  get(name: string): Provider {
    const provider = this.all.find((each) => each.name === name);
    if (!provider) throw new CoppiceError("not_found", `There is no provider "${name.slice(0, 100)}".`);
    return provider;
  }

  /** A name whose prefix never was a provider, such as `qwen3:8b`, goes whole to the default provider. */
  providerOf(name: string): Provider | undefined {
    const prefix = prefixOf(name);
    const isOfProvider = VARIABLES_BY_NAME.has(prefix) || this.#connected.removed?.includes(prefix);
    return name === DEMO ? undefined : (this.#namedBy(name) ?? (isOfProvider ? undefined : this.#default));
  }

  resolve(name: string): { provider: Provider; modelId: string } {
    const refusal = (why: string): CoppiceError => new CoppiceError("invalid_request", `model: ${why}`);
    const { envFile } = this.config.home;
    const named = this.#namedBy(name);
    const variables = VARIABLES_BY_NAME.get(prefixOf(name));
    const provider = this.providerOf(name);
    const disconnection = whyDisconnected(name);
    if (disconnection) throw new CoppiceError("invalid_request", disconnection);
    if (!provider && this.#connected.removed?.includes(prefixOf(name))) {
      throw refusal(`the provider "${prefixOf(name)}" was removed. Choose another model, or connect it again.`);
    }
    if (!provider) {
      throw refusal(
        `no provider is set for "${name}". Use "Connect a model" on the page, or set ${variables ?? VARIABLES_BY_NAME.get("openai")} in ${envFile} and restart.`,
      );
    }
    if (provider.apiKeyEnv && !provider.apiKey) {
      throw refusal(`the provider "${provider.name}" has no key. Set ${provider.apiKeyEnv} in ${envFile} and restart.`);
    }
    const modelId = named ? name.slice(named.name.length + 1) : name;
    if (!modelId) throw refusal(`"${name}" names no model. Write the model's name after the colon.`);
    return { provider, modelId };
  }

  /** What `connect` would store. A stored key goes only to the URL that it was given for. */
  draft(name: string, { apiKey, model, ...given }: Connection): Provider {
    const { error } = ProviderName.safeParse(name);
    if (error) throw new CoppiceError("invalid_request", `name: ${describeProblems(error)}`);
    const before = this.all.find((each) => each.name === name);
    if (before) this.#requireEditable(before);
    const address = addressOf(given);
    const kept = apiKey === undefined && before?.baseUrl === address.baseUrl ? before.apiKey : undefined;
    return { name, source: "page", ...address, apiKey: apiKey ?? kept, model };
  }

  async connect(name: string, connection: Connection): Promise<ProviderInfo> {
    await this.#store(() => {
      const provider = this.draft(name, connection);
      this.secrets.add([provider.apiKey]);
      const { providers } = this.#connected;
      const index = providers.findIndex((each) => each.name === name);
      return { providers: index < 0 ? [...providers, provider] : providers.with(index, provider) };
    });
    return infoOf(this.get(name));
  }

  remove(name: string): Promise<void> {
    return this.#store(() => {
      this.#requireEditable(this.get(name));
      const { providers, defaultProvider, removed = [] } = this.#connected;
      return {
        providers: providers.filter((each) => each.name !== name),
        removed: [...new Set([...removed, name])],
        defaultProvider: defaultProvider === name ? undefined : defaultProvider,
      };
    });
  }

  makeDefault(name: string): Promise<void> {
    return this.#store(() => ({ defaultProvider: this.get(name).name }));
  }

  get #connected(): ConnectedFile {
    return this.config.connected.value;
  }

  /** The provider that was made the default, if it is still there. */
  get #chosen(): Provider | undefined {
    return this.all.find(({ name }) => name === this.#connected.defaultProvider);
  }

  get #default(): Provider | undefined {
    return this.#chosen ?? this.all[0];
  }

  #namedBy(modelName: string): Provider | undefined {
    return this.all.find(({ name }) => name === prefixOf(modelName));
  }

  #requireEditable({ name, source }: Provider): void {
    if (source === "page") return;
    const place = source === "file" ? this.config.home.settingsFile : "the environment";
    throw new CoppiceError("invalid_request", `"${name}" is set in ${place}. Change it there, or use another name.`);
  }

  async #store(change: () => Partial<ConnectedFile>): Promise<void> {
    await this.config.connected.update(() => ConnectedFile.parse({ ...this.#connected, ...change() }));
    this.onChange();
  }
}

function prefixOf(modelName: string): string {
  return modelName.slice(0, Math.max(0, modelName.indexOf(":")));
}
