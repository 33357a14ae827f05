// How the context window of a server that lists none is found out.

import type { ModelRequest } from "@coppice/agent";
import { type Kept, parseJson, textOf, type Usage } from "@coppice/protocol";
import * as z from "zod";
import { endpointOf, type ModelOptions } from "../endpoint.ts";

/** What was learned expires, since a server that lists no window may be restarted with a larger one unnoticed. */
const LIFE_MS = 24 * 60 * 60 * 1000;

const Learned = z.object({
  baseUrl: z.string(),
  modelId: z.string(),
  window: z.int().positive(),
  /** What the server's list said at the time. */
  listed: z.number().optional(),
  learnedAt: z.number(),
});
type Learned = z.infer<typeof Learned>;

export const LearnedList = z.array(Learned).catch([]);
export type LearnedList = Learned[];

/** The windows that overflow errors named. They are a cache: without it, a request is refused once more. */
export class LearnedWindows {
  /** Windows that could not be stored. They still apply until the server restarts. */
  #unsaved: Learned[] = [];

  constructor(private readonly kept: Kept<LearnedList>) {}

  /** A server that now lists another window was restarted, so what its errors said is out of date. */
  find(baseUrl: string, modelId: string, listed: number | undefined): number | undefined {
    const found = [...this.#unsaved, ...this.kept.value].find(
      (each) => each.baseUrl === baseUrl && each.modelId === modelId,
    );
    if (!found || Date.now() - found.learnedAt > LIFE_MS) return undefined;
    return found.listed && listed && found.listed !== listed ? undefined : found.window;
  }

  async remember(learned: Omit<Learned, "learnedAt">): Promise<void> {
    const without = (all: Learned[]): Learned[] =>
      all.filter(({ baseUrl, modelId }) => baseUrl !== learned.baseUrl || modelId !== learned.modelId);
    const entry = { ...learned, learnedAt: Date.now() };
    this.#unsaved = [...without(this.#unsaved), entry];
    try {
      await this.kept.update(() => [...without(this.kept.value), entry]);
      this.#unsaved = this.#unsaved.filter((each) => each !== entry);
    } catch {
      // Ignored: the window is learned again after a restart.
    }
  }
}

/** No server has a smaller window. */
const SMALLEST_WINDOW = 1000;
/** Prose has about four characters per token. */
const MOST_CHARACTERS_PER_TOKEN = 5;

/**
 * Some local servers drop the start of a prompt that is too long, and report no error. The sign is that the
 * conversation grew while the count of its tokens did not, and that this count is too low for its text.
 */
export function noticeOfDroppedStart(name: string, request: ModelRequest, { input }: Usage): string | undefined {
  const { systemPrompt, tools, messages } = request;
  const last = messages.findLast((message) => message.role === "assistant");
  const before = last?.model === name ? last.usage?.input : undefined;
  if (!before || input > before || input < SMALLEST_WINDOW) return undefined;
  const length = messages.reduce((sum, message) => sum + textOf(message).length, 0);
  if (length + systemPrompt.length + JSON.stringify(tools).length < input * MOST_CHARACTERS_PER_TOKEN) return undefined;
  return `The server of ${name} read only ${input} tokens of a longer request, so it seems to drop the start of the conversation. Give the model a larger window there, or set COPPICE_CONTEXT_WINDOW to the one that it has, so that Coppice compacts in time.`;
}

const ASKING_MS = 2000;

const Loaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().positive().optional().catch(undefined) })),
});

/**
 * The window that Ollama gives a model, past which it drops the start of a prompt in silence. That depends on the
 * machine's memory, so it is known only once the model is loaded, and this loads it. Rejects only if `signal` aborts.
 */
export async function askOllama(
  options: ModelOptions,
  signal: AbortSignal,
): Promise<{ isOllama: boolean; window?: number }> {
  let isOllama = false;
  try {
    const { baseUrl, modelId, apiKey, fetch, stallMs } = endpointOf(options);
    const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
    const call = async (path: string, limitMs: number, init?: RequestInit): Promise<unknown> => {
      const limited = AbortSignal.any([signal, AbortSignal.timeout(limitMs)]);
      const response = await fetch(`${baseUrl.replace(/\/v1$/, "")}/api/${path}`, {
        ...init,
        headers,
        signal: limited,
      });
      return parseJson(await response.text());
    };
    Loaded.parse(await call("ps", ASKING_MS));
    isOllama = true;
    // Load it even if it is loaded already: another program may have loaded it with a window that our requests will not
    // get.
    await call("generate", stallMs, { method: "POST", body: JSON.stringify({ model: modelId, stream: false }) });
    const names = [modelId, `${modelId}:latest`].map((name) => name.toLowerCase());
    const { models } = Loaded.parse(await call("ps", ASKING_MS));
    return { isOllama, window: models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length };
  } catch {
    signal.throwIfAborted();
    return { isOllama };
  }
}
