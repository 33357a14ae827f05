import { DEMO, ModelCatalog, Probe, Providers } from "@coppice/models/providers";
import { messageOf, NO_USAGE, type Usage } from "@coppice/protocol";
import { Secrets } from "@coppice/tools";
import { type Environment, loadConfig } from "../home/config.ts";
import { examineDatabase } from "./database.ts";

export interface LiveCheck {
  model: string;
  /** How many of these worked: a streamed answer, a tool call with its result, a second turn. */
  passed: number;
  /** Why the next one did not. */
  problem?: string;
  usage: Usage;
}

async function tryModel(catalog: ModelCatalog, name: string): Promise<LiveCheck> {
  const check: LiveCheck = { model: name, passed: 0, usage: NO_USAGE };
  let probe: Probe | undefined;
  try {
    const model = await catalog.open(name);
    check.model = model.name;
    probe = new Probe(model);
    for (const step of ["answer", "callTool", "goOn"] as const) {
      await probe[step]();
      check.passed++;
    }
  } catch (error) {
    check.problem = messageOf(error);
  }
  return { ...check, usage: probe?.spent ?? NO_USAGE };
}

/** Holds a short conversation with each provider's default model, or with the demo if there is none. */
export async function examineLive(environment: Environment): Promise<LiveCheck[]> {
  const { config } = await examineDatabase(await loadConfig(environment));
  const secrets = new Secrets(config.secrets);
  const providers = new Providers(config, secrets);
  const catalog = new ModelCatalog(providers, config);
  const names = providers.distinct.map((provider) => `${provider.name}:${providers.modelOf(provider)}`);
  try {
    return secrets.redactAll(await Promise.all((names.length ? names : [DEMO]).map((name) => tryModel(catalog, name))));
  } finally {
    catalog.close();
  }
}
