import { type AgentMessage, isPrompt, previewOf, type SessionEntry, textOf, type Usage } from "@coppice/protocol";
import { isSelfContained } from "@coppice/session";
import { messageFor, offeredTools, turnRequest } from "../context.ts";
import type { ModelFinish, ModelRequest } from "../model.ts";
import { type Run, RunFailure, type Step } from "../run.ts";
import { definitionOf, MAX_RESULT_BYTES } from "../tool.ts";
import { capResult } from "../tool-outcome.ts";
import { canCompact, compact } from "./compact.ts";
import type { TokenEstimator } from "./token-estimator.ts";

/** Compaction falls due at this share of the window. The rest is for the reply, and for errors of the estimate. */
const DUE = 0.8;
/** Past this share a reply has no room, so the oldest turns are dropped if they cannot be summarised. */
const FULL = 0.95;
/** The share of the free room (the window less the system prompt and tools) that compaction keeps word for word. */
const KEPT = 0.3;
/** The share of the free room that one tool result may take. */
const RESULT = 0.4;
const FEWEST_REPLY_TOKENS = 400;

/** In a small window, the system prompt and the tools leave little. */
export function roomForResultBytes(run: Run): number {
  const { estimator, systemPrompt } = run;
  const { window } = estimator;
  if (window === undefined) return MAX_RESULT_BYTES;
  const fixed = estimator.request({ systemPrompt, tools: offeredTools(run).map(definitionOf), messages: [] });
  const bytes = estimator.bytesIn(Math.min(window / 3, (window - fixed) * RESULT));
  return Math.min(MAX_RESULT_BYTES, Math.max(1000, bytes));
}

/** Some servers cut a reply off when the window is full. Such a reply is requested again, if room can be made. */
export function wasCutByWindow(run: Run, { stopReason, usage }: ModelFinish): boolean {
  return stopReason === "length" && !!usage && run.estimator.isFilledBy(usage) && canCompact(run);
}

export function tooLarge({ estimator }: Run, request: ModelRequest, providersWords = ""): RunFailure {
  const parts = [
    {
      tokens: estimator.request({ ...request, messages: [] }),
      what: "the system prompt and the tools",
      advice: "Shorten the system prompt or switch tools off",
    },
    ...request.messages.map((message) => ({
      tokens: estimator.message(message),
      what:
        message.role === "toolResult"
          ? `a result of ${message.toolName}`
          : `the ${message.role}'s message "${previewOf(textOf(message), 40)}"`,
      advice: "Edit that message or send another",
    })),
  ];
  const { tokens, what, advice } = parts.reduce((largest, part) => (part.tokens > largest.tokens ? part : largest));
  return new RunFailure(
    "context_overflow",
    `The request is too large for the model's context window of ${estimator.window} tokens, even after compaction. Its largest part is ${what}, at about ${tokens} tokens. ${advice}, or choose a model with a larger window. ${providersWords}`.trim(),
  );
}

/** Returns the next turn's request: unchanged if it fits, or else rebuilt after a compaction. */
export async function* makeRoom(run: Run, whole: ModelRequest): Step<ModelRequest> {
  const { estimator, maxTokens = 0 } = run;
  let request = whole;
  const window = estimator.window ?? Number.POSITIVE_INFINITY;
  // Some providers count the output limit against the window.
  const due = Math.min(window * DUE, Math.max(window - maxTokens, window / 2));
  if (estimator.request(request) <= due) return request;

  const prompt = run.path.findLast(isPrompt);
  const task = prompt && messageFor(prompt);
  const fixed = estimator.request({ ...request, messages: [] });
  // If the system prompt, tools and task overflow by themselves, a summary would cost money and not help.
  if (fixed + (task ? estimator.message(task) : 0) > window) throw tooLarge(run, request);

  const overflows = (): boolean => estimator.request(request) > window;
  if (fixed < due) {
    const isFull = estimator.request(request) > window * FULL;
    const { problem } = yield* compact(run, { keep: (due - fixed) * KEPT, isFull });
    if (problem) yield { type: "notice", message: `No summary could be had, so all turns stay for now. ${problem}` };
    request = turnRequest(run);
  }
  if (overflows() && (yield* compact(run, { keep: 0, isFull: true })).isDone) request = turnRequest(run);
  if (estimator.request(request) > window - FEWEST_REPLY_TOKENS) request = withResultsCut(request, estimator, due);
  if (overflows()) throw tooLarge(run, request);
  return request;
}

/** Compacts at the user's wish, keeping only the last exchange. */
export async function* compactNow(run: Run, hint: string | undefined): Step {
  const { isDone, problem } = yield* compact(run, { keep: "last exchange", hint });
  if (isDone) return;
  if (problem) throw new RunFailure("no_summary", `No summary could be had, so nothing was compacted. ${problem}`);
  throw new RunFailure(
    "nothing_to_compact",
    "There is nothing to compact yet: the last exchange always stays word for word.",
  );
}

/** Calibrates a run's token estimates from what this model last reported on the path. */
export function calibrateFromPath(run: Run): void {
  const usageIn = (entry: SessionEntry | undefined): Usage | undefined =>
    entry?.type === "message" && entry.message.role === "assistant" && entry.message.model === run.model.name
      ? entry.message.usage
      : undefined;
  const index = run.path.findLastIndex(usageIn);
  const usage = usageIn(run.path[index]);
  const path = run.path.slice(0, index);
  if (usage && isSelfContained(path)) run.estimator.calibrate(turnRequest({ ...run, path }), usage.input);
}

const FEWEST_BYTES = 400;

/**
 * The last resort where one turn's results overflow the window together: the longest are cut, in the request alone,
 * until it takes `tokens` or they can get no shorter. Each says what was cut.
 */
function withResultsCut(request: ModelRequest, estimator: TokenEstimator, tokens: number): ModelRequest {
  let cut = request;
  for (let bytes = MAX_RESULT_BYTES; bytes >= FEWEST_BYTES && estimator.request(cut) > tokens; bytes *= 0.7) {
    const shorten = (message: AgentMessage): AgentMessage =>
      message.role === "toolResult" ? { ...message, content: capResult(message, bytes).content } : message;
    cut = { ...request, messages: request.messages.map(shorten) };
  }
  return cut;
}
