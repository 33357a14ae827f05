import {
  type AgentMessage,
  type AssistantMessage,
  addUsage,
  CoppiceError,
  type EventBody,
  type Failure,
  messageOf,
  messagesOf,
  NO_USAGE,
  type ToolCall,
  textOf,
  toolCallsOf,
  type UnnumberedEvent,
  usageOfEvent,
} from "@coppice/protocol";
import { entryOf } from "@coppice/session";
import { askAgainForCall } from "./call-in-text.ts";
import { compact } from "./compaction/compact.ts";
import { summarizeBranch } from "./compaction/summary.ts";
import { TokenEstimator } from "./compaction/token-estimator.ts";
import { calibrateFromPath, compactNow, makeRoom, tooLarge, wasCutByWindow } from "./compaction/window.ts";
import { turnRequest } from "./context.ts";
import { EventMerger } from "./event-merger.ts";
import { sendsBack } from "./judge.ts";
import { reachedLimit } from "./limits.ts";
import { LoopGuard } from "./loop-guard.ts";
import { ModelError, type ModelRequest } from "./model.ts";
import { makePlan } from "./planner.ts";
import { MOST_OVERFLOWS, messageEnd, streamReply, withRetries } from "./reply.ts";
import { type AgentOptions, type Run, RunFailure, type Step } from "./run.ts";
import { ToolScheduler } from "./tool-scheduler.ts";

/**
 * One run, from `run_start` to `run_done`, whatever happens in between. No tool with effects starts until the
 * events before it have been taken, so a consumer that stores each event before asking for the next is never behind.
 */
export function runAgent(options: AgentOptions): AsyncGenerator<UnnumberedEvent, void, undefined> {
  const abandoned = new AbortController();
  const calls = messagesOf(options.path).flatMap(toolCallsOf);
  const run: Run = {
    ...options,
    path: [...options.path],
    usedCallIds: new Set(calls.map((call) => call.id)),
    signal: AbortSignal.any([options.signal, abandoned.signal]),
    spent: NO_USAGE,
    estimator: new TokenEstimator(options.model.contextWindow),
    guard: new LoopGuard(),
    events: new EventMerger(),
  };
  calibrateFromPath(run);
  const stamp = (body: EventBody): UnnumberedEvent => {
    if (isStamped(body)) return body;
    // In Node 20 a spread that more fields follow makes a new hidden class each time, which only a full collection frees.
    const event = Object.assign({}, body, { runId: run.runId, timestamp: run.host.now() });
    const entry = entryOf(event);
    if (entry) run.path.push(entry);
    run.spent = addUsage(run.spent, usageOfEvent(event));
    if (event.type === "subagent_usage" && event.usage.cost === undefined) run.unpricedModel = event.model;
    return event;
  };
  return run.events.run(wholeRun(run), stamp, () => abandoned.abort());
}

/** A reply's deltas are most of all events, so they are stamped where they are made, which saves a copy. */
function isStamped(body: EventBody): body is UnnumberedEvent {
  return body.type === "message_update";
}

async function* wholeRun(run: Run): Step {
  yield { type: "run_start", sessionId: run.sessionId, model: run.model.name };
  if (run.prompt) yield* wholeMessage(run, run.prompt);
  try {
    const answer = yield* work(run);
    yield { type: "run_done", status: "completed", answer };
  } catch (error) {
    const wasCancelled = run.signal.aborted;
    run.host.steering.close();
    // What the user typed stays in the tree, even though no model will read it in this run.
    yield* addSteering(run);
    if (!wasCancelled) yield { type: "error", ...failureOf(error) };
    yield { type: "run_done", status: wasCancelled ? "cancelled" : "failed", answer: "" };
  }
}

async function* loadModel({ model, estimator, signal }: Run): Step {
  const { contextWindow, notice } = (await model.load?.(signal)) ?? {};
  estimator.window = contextWindow ?? estimator.window;
  if (notice) yield { type: "notice", message: notice };
}

async function* work(run: Run): Step<string> {
  yield* loadModel(run);
  if (run.task) {
    run.host.steering.close();
    yield* run.task.type === "summary" ? summarizeBranch(run, run.task.branch) : compactNow(run, run.task.hint);
    return "";
  }
  if (run.pendingCalls?.length) yield* runPendingCalls(run, run.pendingCalls);
  for (const result of run.keptResults ?? []) yield* wholeMessage(run, result);
  if (run.plan) yield* makePlan(run);
  let callsInText = 0;
  for (let turn = 1; ; turn++) {
    run.signal.throwIfAborted();
    const limit = reachedLimit(run, turn - 1);
    if (limit) throw limit;
    yield* addSteering(run);
    const reply = yield* takeTurn(run, turn);
    run.guard.failIfStuck();
    callsInText = reply.callInText ? callsInText + 1 : 0;
    if (callsInText) yield* askAgainForCall(run.model.name, callsInText);
    if (callsInText || toolCallsOf(reply).length || run.host.steering.hasUnread) continue;
    if (run.judge && (yield* sendsBack(run, !reachedLimit(run, turn)))) continue;
    if (run.host.steering.hasUnread) continue;
    run.host.steering.close();
    return textOf(reply);
  }
}

/** One model call, tried until it succeeds or cannot, and its tools. */
async function* takeTurn(run: Run, turn: number): Step<AssistantMessage> {
  yield { type: "turn_start", turn };
  try {
    return yield* withRetries(run, () => replyWithinWindow(run));
  } finally {
    yield { type: "turn_end", turn };
  }
}

class CutByWindow extends Error {}

/** Makes a model call that fits the window. If the provider says that it did not, makes more room and calls again. */
async function* replyWithinWindow(run: Run): Step<AssistantMessage> {
  for (let overflows = 1; ; overflows++) {
    let request: ModelRequest;
    // The user may have written during a summary, or during the wait before another attempt.
    do {
      yield* addSteering(run);
      request = yield* makeRoom(run, turnRequest(run));
    } while (run.host.steering.hasUnread);
    try {
      return yield* replyAndRunTools(run, request);
    } catch (error) {
      if (error instanceof CutByWindow) {
        yield { type: "notice", message: "The reply was cut off by a full context, so room is being made." };
        yield* compact(run, { keep: 0, isFull: true });
        continue;
      }
      if (!(error instanceof ModelError) || error.kind !== "overflow") throw error;
      run.estimator.learnFromOverflow(request, error);
      if (overflows >= MOST_OVERFLOWS) throw tooLarge(run, request, error.message);
      yield { type: "notice", message: `The context overflowed, so room is being made. ${error.message}` };
    }
  }
}

async function* replyAndRunTools(run: Run, request: ModelRequest): Step<AssistantMessage> {
  const scheduler = new ToolScheduler(run);
  try {
    yield { type: "phase", phase: "thinking" };
    const reply = yield* streamReply(run, request, {
      onDelta: (draft, delta) => scheduler.onDelta(draft, delta),
      onFinish(finish) {
        if (wasCutByWindow(run, finish)) throw new CutByWindow();
      },
    });
    yield* runTools(run, scheduler, toolCallsOf(reply));
    return reply;
  } finally {
    await scheduler.abortRest();
  }
}

async function* runPendingCalls(run: Run, calls: readonly ToolCall[]): Step {
  const scheduler = new ToolScheduler(run);
  try {
    yield* runTools(run, scheduler, calls);
  } finally {
    await scheduler.abortRest();
  }
}

async function* runTools(run: Run, scheduler: ToolScheduler, calls: readonly ToolCall[]): Step {
  if (calls.length) yield { type: "phase", phase: "tools" };
  for (const [index, call] of calls.entries()) {
    const result = await scheduler.resultOf(calls, index);
    run.guard.record(call, result);
    yield* wholeMessage(run, result);
  }
}

function failureOf(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof RunFailure || error instanceof CoppiceError) return { code: error.code, message };
  return { code: error instanceof ModelError ? "provider_error" : "internal", message };
}

/** Announces a message that is not streamed. */
function* wholeMessage(run: Run, message: AgentMessage, messageId = run.host.newId()): Generator<EventBody> {
  yield { type: "message_start", messageId, role: message.role };
  yield messageEnd(run, messageId, message);
}

/** Adds what the user has sent meanwhile to the path. */
function* addSteering(run: Run): Generator<EventBody> {
  for (const { id, message } of run.host.steering.take()) yield* wholeMessage(run, message, id);
}
