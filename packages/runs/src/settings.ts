import type { Provider, Providers } from "@coppice/models/providers";
import { DEMO } from "@coppice/models/providers";
import type { RunSettings, SettingsChange } from "@coppice/protocol";
import { CoppiceError, changeSettings, DISCONNECTED, mayNameTool, sessionIdOfRun } from "@coppice/protocol";
import type { RunState } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { ToolCatalog } from "@coppice/tools";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/** Where a run sent its conversation. */
interface Destination {
  host: string;
  /** Unknown for a run of the first release whose model had no prefix. */
  provider?: string;
}

/** The configured provider that now points at this destination, if any. */
function providerAt({ host, provider: name }: Destination, providers: Provider[]): Provider | undefined {
  const hostOf = ({ baseUrl }: Provider): string => new URL(baseUrl).host;
  const named = providers.filter((each) => name === undefined || each.name === name);
  // A provider set by an environment variable is often a local server whose port changes at each start.
  const hasNewPort = (each: Provider): boolean =>
    each.source === "environment" && LOOPBACK.test(hostOf(each)) && LOOPBACK.test(host);
  return named.find((each) => hostOf(each) === host) ?? named.find(hasNewPort);
}

/** Works out the settings of a new run, from those of the run before it and what a request changes. */
export class SettingsResolver {
  readonly #destinations = new WeakMap<RunState, Destination | undefined>();

  constructor(
    private readonly store: Store,
    private readonly providers: Providers,
    private readonly tools: ToolCatalog,
  ) {}

  /** Refuses what a request asks for and cannot have. An inherited name of a tool that has since gone does no harm. */
  async check(change: SettingsChange, owner?: string): Promise<void> {
    if (change.model && change.model !== DEMO) this.providers.resolve(change.model);
    const list = await this.tools.list(undefined, owner);
    const named = {
      tools: change.tools ?? [],
      toolsOff: change.toolsOff ?? [],
      toolDescriptions: Object.keys(change.toolDescriptions ?? {}),
    };
    for (const [field, names] of Object.entries(named)) {
      const unknown = names.find((name) => !mayNameTool(list, name) && !this.tools.mayReturn(name));
      if (unknown === undefined) continue;
      const known = list.tools.map(({ name }) => name).join(", ");
      const message = `${field}: there is no tool "${unknown.slice(0, 100)}". The tools are: ${known}.`;
      throw new CoppiceError("invalid_request", message);
    }
  }

  /** For a run that follows `last`. It goes to the same provider, unless `change` chooses another model. */
  async after(last: RunState | undefined, change: SettingsChange = {}): Promise<RunSettings> {
    const inherited = last?.start.settings ?? {};
    const settings = changeSettings(inherited, change);
    const { model } = change;
    // Repeating a name that has no provider in it is no new choice, even if the default provider has changed.
    const isRepeated =
      (model === inherited.model || [model, `${last?.start.sentTo?.provider}:${model}`].includes(last?.start.model)) &&
      !this.providers.all.some(({ name }) => model?.startsWith(`${name}:`));
    return model !== undefined && !isRepeated ? settings : this.keepingProviderOf(last, settings);
  }

  /** If the settings' model leads elsewhere than the run's requests went, the run's own model takes its place. */
  async keepingProviderOf(run: RunState | undefined, settings: RunSettings): Promise<RunSettings> {
    const { providers } = this;
    const destination = run && (await this.#destinationOf(run));
    if (!run || !destination) return settings;
    const used = run.start.model;
    const provider = providerAt(destination, providers.all);
    if (!provider) return { ...settings, model: used + DISCONNECTED };
    if (providers.providerOf(settings.model ?? providers.defaultModel)?.name === provider.name) return settings;
    return { ...settings, model: used.startsWith(`${provider.name}:`) ? used : `${provider.name}:${used}` };
  }

  /** Undefined if it was sent nowhere, as with the demo model, or not by Coppice, as with an import or a recording. */
  async #destinationOf(run: RunState): Promise<Destination | undefined> {
    if (run.start.sentTo || run.start.model === DEMO || run.start.recorded) return run.start.sentTo;
    // The first release did not record the destination, so read it from the run's stored requests.
    if (!this.#destinations.has(run)) {
      const { id, model } = run.start;
      const [{ url = "", body } = {}] = await this.store.readRequests(sessionIdOfRun(id), id);
      const provider = body?.model === model ? undefined : model.split(":")[0];
      this.#destinations.set(run, URL.canParse(url) ? { host: new URL(url).host, provider } : undefined);
    }
    return this.#destinations.get(run);
  }
}
