import { messageOf } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import type { Provider } from "../models/provider.ts";
import { DEMO, type Providers } from "../models/providers.ts";
import { fetchServerList } from "../models/server-list.ts";
import type { Verdict } from "./check.ts";

const MOST_NAMES = 8;

/** Where the user changes a provider's URL, key and model. */
function placesOf({ name, source, apiKeyEnv }: Provider): { url: string; key: string; model: string } {
  if (source === "page")
    return { url: `${name} on the page`, key: "its key on the page", model: "its model on the page" };
  if (source === "file") {
    const field = `providers.${name}`;
    return { url: `${field}.baseUrl`, key: apiKeyEnv ?? `${field}.apiKeyEnv`, model: "MODEL_NAME" };
  }
  const prefix = name === "anthropic" ? "ANTHROPIC" : "OPENAI";
  return { url: `${prefix}_BASE_URL`, key: `${prefix}_API_KEY`, model: "MODEL_NAME" };
}

async function checkProvider(config: Config, provider: Provider, modelId?: string): Promise<Verdict> {
  const { url, key, model } = placesOf(provider);
  if (provider.apiKeyEnv && !provider.apiKey) return { state: "failed", finding: `${key} is not set.` };
  const { models, problem } = await fetchServerList(provider, config.network);
  if (problem) {
    const advice = problem.kind === "key" ? `Set ${key}.` : `See ${url}.`;
    return { state: problem.kind === "no_list" ? "warning" : "failed", finding: problem.message, advice };
  }
  const ids = models.map(({ id }) => id);
  if (modelId === undefined) return { state: "ok", finding: `${provider.baseUrl} answers` };
  if (ids.includes(modelId)) return { state: "ok", finding: `${provider.baseUrl} has ${modelId}` };
  const advice = `If prompts fail, set ${model} to one that it lists: ${ids.slice(0, MOST_NAMES).join(", ") || "none"}.`;
  return { state: "warning", finding: `${provider.baseUrl} answers, but does not list ${modelId}.`, advice };
}

/** The default model's server, and then each other provider. */
export function checkModelServers(config: Config, providers: Providers): Record<string, Verdict | Promise<Verdict>> {
  if (providers.defaultModel === DEMO) {
    const advice = `Use "Connect a model" on the page, or set OPENAI_API_KEY, OPENAI_BASE_URL or ANTHROPIC_API_KEY in ${config.home.envFile}.`;
    return { "model server": { state: "warning", finding: "None is set, so the demo model answers.", advice } };
  }
  try {
    const { provider, modelId } = providers.resolve(providers.defaultModel);
    const others = providers.all.filter(({ name }) => name !== provider.name && name !== "responses");
    return {
      "model server": checkProvider(config, provider, modelId),
      ...Object.fromEntries(others.map((each) => [`provider ${each.name}`, checkProvider(config, each)])),
    };
  } catch (error) {
    return { "model server": { state: "failed", finding: messageOf(error) } };
  }
}
