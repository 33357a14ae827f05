import {
  CoppiceError,
  entryOf,
  type Failure,
  messageOf,
  messagesOf,
  textOf,
  toolCallsOf,
  type UnnumberedEvent,
} from "@coppice/protocol";
import { wholeMessage } from "./announce.ts";
import { ModelError } from "./model.ts";
import { type AgentOptions, type Run, RunFailure, type SteeringMessage, type Step } from "./run.ts";
import { takeTurn } from "./turn.ts";

/**
 * One run, from `run_start` to `run_done`, whatever happens in between. No tool with effects starts until the
 * events before it have been taken, so a consumer that stores each event before asking for the next is never behind.
 */
export async function* runAgent(options: AgentOptions): AsyncGenerator<UnnumberedEvent, void, undefined> {
  const abandoned = new AbortController();
  const calls = messagesOf(options.path).flatMap(toolCallsOf);
  const run: Run = {
    ...options,
    path: [...options.path],
    usedCallIds: new Set(calls.map((call) => call.id)),
    signal: AbortSignal.any([options.signal, abandoned.signal]),
  };
  try {
    for await (const body of wholeRun(run)) {
      const event = { ...body, runId: run.runId, timestamp: run.host.now() };
      const entry = entryOf(event);
      if (entry) run.path.push(entry);
      yield event;
    }
  } finally {
    abandoned.abort();
  }
}

async function* wholeRun(run: Run): Step {
  yield { type: "run_start", sessionId: run.sessionId, model: run.model.name };
  if (run.prompt) yield* wholeMessage(run, run.prompt);
  try {
    const answer = yield* workUntilAnswered(run);
    yield { type: "run_done", status: "completed", answer };
  } catch (error) {
    const wasCancelled = run.signal.aborted;
    run.host.steering.close();
    // What the user typed stays in the tree, even though no model will read it in this run.
    yield* addSteering(run, run.host.steering.take());
    if (!wasCancelled) yield { type: "error", ...failureOf(error) };
    yield { type: "run_done", status: wasCancelled ? "cancelled" : "failed", answer: "" };
  }
}

async function* workUntilAnswered(run: Run): Step<string> {
  const { steering } = run.host;
  for (let turn = 1; turn <= run.maxTurns; turn++) {
    run.signal.throwIfAborted();
    yield* addSteering(run, steering.take());
    const reply = yield* takeTurn(run, turn);
    if (toolCallsOf(reply).length) continue;
    const unread = steering.take();
    if (!unread.length) {
      steering.close();
      return textOf(reply);
    }
    yield* addSteering(run, unread);
  }
  throw new RunFailure(
    "max_turns",
    `The run reached its limit of ${run.maxTurns} turns with no final answer. Continue it, or raise maxTurns.`,
  );
}

async function* addSteering(run: Run, messages: SteeringMessage[]): Step {
  for (const { id, message } of messages) yield* wholeMessage(run, message, id);
}

function failureOf(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof RunFailure || error instanceof CoppiceError) return { code: error.code, message };
  return { code: error instanceof ModelError ? "provider_error" : "internal", message };
}
