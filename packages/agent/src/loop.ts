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
import { takeBegunId } from "./resumption.ts";
import { type AgentOptions, type Run, RunFailure, type Step } from "./run.ts";
import { ToolScheduler } from "./tool-scheduler.ts";

/**
 * One run, from `run_start` to `run_done`, whatever happens in between. No tool with effects starts until the
 * events before it have been taken, so a consumer that stores each event before asking for the next is never behind.
 */
export function runAgent(options: AgentOptions): AsyncGenerator<UnnumberedEvent, void, undefined> {
  const abandoned = new AbortController();
  const calls = messagesOf(options.path).flatMap(toolCallsOf);
  // Not a spread: in Node 20, a spread followed by more fields makes a new hidden class each time. That slows every use
  // of the object, and only a full garbage collection frees the class.
  const run: Run = Object.assign({}, options, {
    path: [...options.path],
    usedCallIds: new Set(calls.map((call) => call.id)),
    signal: AbortSignal.any([options.signal, abandoned.signal]),
    spent: options.resumed?.spent ?? NO_USAGE,
    estimator: new TokenEstimator(options.model.contextWindow),
    guard: new LoopGuard(),
    events: new EventMerger(),
  });
  calibrateFromPath(run);
  for (const { call, result } of run.resumed?.doneCalls ?? []) run.guard.record(call, result);
  const stamp = (body: EventBody): UnnumberedEvent => {
    if (isStamped(body)) return body;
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
  const { resumed, task } = run;
  let turn = resumed?.turn ?? 0;
  let reply = resumed?.reply;
  // Finish the open turn first, so that its tool calls get their results even if the model cannot be loaded.
  if (resumed?.isTurnOpen && reply) yield* finishTurn(run, turn, reply);
  yield* loadModel(run);
  if (task) {
    run.host.steering.close();
    if (resumed?.isSettled) return "";
    yield* task.type === "summary" ? summarizeBranch(run, task.branch) : compactNow(run, task.hint);
    return "";
  }
  if (!turn) yield* beforeFirstTurn(run);
  else if (resumed?.isTurnOpen) reply ??= yield* finishTurn(run, turn);
  let isJudged = resumed?.isSettled;
  for (let callsInText = 0; ; isJudged = false) {
    if (reply) {
      run.guard.failIfStuck();
      callsInText = reply.callInText ? callsInText + 1 : 0;
      if (callsInText) yield* askAgainForCall(run.model.name, callsInText);
      const isAnswer = !callsInText && !toolCallsOf(reply).length && !run.host.steering.hasUnread;
      const isSentBack = isAnswer && run.judge && !isJudged && (yield* sendsBack(run, !reachedLimit(run, turn)));
      if (isAnswer && !isSentBack && !run.host.steering.hasUnread) {
        run.host.steering.close();
        return textOf(reply);
      }
    }
    run.signal.throwIfAborted();
    const limit = reachedLimit(run, turn);
    if (limit) throw limit;
    yield* addSteering(run);
    yield { type: "turn_start", turn: ++turn };
    reply = yield* finishTurn(run, turn);
  }
}

function hasResult({ resumed }: Run, toolCallId: string): boolean {
  return resumed?.resultIds.has(toolCallId) ?? false;
}

async function* beforeFirstTurn(run: Run): Step {
  yield* runPendingCalls(run, run.pendingCalls ?? []);
  for (const result of run.keptResults ?? []) if (!hasResult(run, result.toolCallId)) yield* wholeMessage(run, result);
  if (run.plan) yield* makePlan(run);
}

/** One model call, with its retries, and then its tool calls. A resumed turn may have its `reply` already. */
async function* finishTurn(run: Run, turn: number, reply?: AssistantMessage): Step<AssistantMessage> {
  try {
    if (reply) yield* runPendingCalls(run, toolCallsOf(reply));
    return reply ?? (yield* withRetries(run, () => replyWithinWindow(run)));
  } finally {
    yield { type: "turn_end", turn };
  }
}

class CutByWindow extends Error {}

/**
 * Calls the model with a request that fits the window. If the provider reports an overflow, compacts and tries again.
 */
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

async function* runPendingCalls(run: Run, all: readonly ToolCall[]): Step {
  const calls = all.filter(({ id }) => !hasResult(run, id));
  if (!calls.length) return;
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
function* wholeMessage(run: Run, message: AgentMessage, id?: string): Generator<EventBody> {
  const begunId = run.resumed && takeBegunId(run.resumed, message.role, id);
  const messageId = begunId ?? id ?? run.host.newId();
  if (!begunId) yield { type: "message_start", messageId, role: message.role };
  yield messageEnd(run, messageId, message);
}

/** Adds what the user has sent meanwhile to the path. */
function* addSteering(run: Run): Generator<EventBody> {
  for (const { id, message } of run.host.steering.take()) yield* wholeMessage(run, message, id);
}
