import { messageOf } from "@coppice/protocol";
import * as z from "zod";
import type { Config } from "../home/config.ts";
import { DEMO, ModelCatalog, OPENAI_URL } from "../model-catalog.ts";
import type { Verdict } from "./check.ts";

const WAIT_MS = 10_000;
const MOST_NAMES = 8;
const ModelList = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Asks for the list of models, which costs nothing. The server's own words are not shown, since they may quote the key. */
export async function checkModelServer(config: Config): Promise<Verdict> {
  const model = new ModelCatalog(config).defaultName.replace(/^openai:/, "");
  if (model === DEMO) {
    const advice = `Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, in ${config.home.envFile}.`;
    return { state: "warning", finding: "None is set, so the demo model answers.", advice };
  }
  const { apiKey, baseUrl = OPENAI_URL } = config.openai;
  let response: Response;
  try {
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
    response = await fetch(`${baseUrl}/models`, { headers, signal: AbortSignal.timeout(WAIT_MS) });
  } catch (error) {
    const finding = `${baseUrl} cannot be reached (${messageOf((error as Error).cause ?? error)}).`;
    return { state: "failed", finding, advice: "Start the model server, or correct OPENAI_BASE_URL." };
  }
  const list = ModelList.safeParse(await response.json().catch(() => undefined)).data;
  if (response.status === 401 || response.status === 403) {
    const finding = `${baseUrl} ${apiKey ? "refused the key" : "wants a key"} (${response.status}).`;
    return { state: "failed", finding, advice: "Set OPENAI_API_KEY to a key of that server." };
  }
  if (!list) {
    const finding = `${baseUrl} answers (${response.status}), but lists no models.`;
    return { state: "warning", finding, advice: "If prompts fail, check OPENAI_BASE_URL. Most end in /v1." };
  }
  const names = list.data.map(({ id }) => id);
  if (names.includes(model)) return { state: "ok", finding: `${baseUrl} has ${model}` };
  const advice = `If prompts fail, set MODEL_NAME to one that it lists: ${names.slice(0, MOST_NAMES).join(", ") || "none"}.`;
  return { state: "warning", finding: `${baseUrl} answers, but does not list ${model}.`, advice };
}
