import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Decision, type Host, type Model, runAgent as runLoop, type Tool } from "@coppice/agent";
import {
  type AgentEvent,
  DEFAULT_MAX_TURNS,
  makeRunId,
  pathTo,
  type ReasoningEffort,
  type SessionEntry,
  type ToolCall,
  unlessAborted,
} from "@coppice/protocol";

export interface RunOptions {
  model: Model;
  /** What the user says. Without it, the run goes on from the last of `entries`. */
  prompt?: string;
  /** Those of earlier runs, from `entryOf`. The model reads the path from the root to the last one. Default: none. */
  entries?: readonly SessionEntry[];
  /** Default: none. */
  tools?: readonly Tool[];
  /** Default: one line that asks for a helpful assistant. */
  systemPrompt?: string;
  /** Asked before each call with valid arguments. A call runs only if this gives `true`. Default: all run. */
  permit?(call: ToolCall): boolean | Promise<boolean>;
  /** Default: 100. */
  maxTurns?: number;
  /** The most tokens in one reply. Default: the provider's, as for the next two. */
  maxTokens?: number;
  temperature?: number;
  reasoningEffort?: ReasoningEffort;
  /** Ends the run as `cancelled`. */
  signal?: AbortSignal;
}

const ALLOWED: Decision = { action: "allow", reason: "The program allows it." };
const BLOCKED: Decision = { action: "block", reason: "This call was not permitted, and was not run." };

function createHost(permit: NonNullable<RunOptions["permit"]>, signal: AbortSignal): Host {
  // `permit` may be waiting for a person, which must not hold up a cancel.
  const decide = async (call: ToolCall): Promise<Decision> =>
    (await unlessAborted(Promise.resolve(permit(call)), signal)) === true ? ALLOWED : BLOCKED;
  return {
    newId: randomUUID,
    now: Date.now,
    sleep: (ms, signal) => sleep(ms, undefined, { signal }),
    permit: decide,
    approve: decide,
    onRequest: async () => undefined,
    steering: { hasUnread: false, take: () => [], close: () => undefined },
  };
}

/**
 * One run, from `run_start` to `run_done`. A failure of the model or a tool is an event, and is not thrown.
 * Leaving the loop early stops the run.
 *
 * @example
 * for await (const event of runAgent({ model, tools, prompt: "What is 6 times 7?" })) {
 *   if (event.type === "run_done") console.log(event.answer);
 * }
 */
export async function* runAgent(options: RunOptions): AsyncGenerator<AgentEvent, void, undefined> {
  const { model, prompt, entries = [], tools = [], maxTokens, temperature, reasoningEffort } = options;
  const { systemPrompt = "You are a helpful assistant.", maxTurns = DEFAULT_MAX_TURNS } = options;
  const { permit = () => true, signal = new AbortController().signal } = options;
  if (!prompt?.trim() && !entries.length) throw new TypeError("runAgent needs a prompt, or entries to go on from.");

  const sessionId = randomUUID();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const events = runLoop({
    sessionId,
    runId: makeRunId(sessionId, "1"),
    path: pathTo(byId, entries.at(-1)?.id ?? null, byId.size),
    prompt: prompt?.trim() ? { role: "user", content: [{ type: "text", text: prompt }] } : undefined,
    model,
    tools,
    systemPrompt,
    maxTurns,
    maxTokens,
    temperature,
    reasoningEffort,
    signal,
    host: createHost(permit, signal),
  });
  let seq = 0;
  for await (const event of events) yield { ...event, seq: ++seq };
}
