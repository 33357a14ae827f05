import {
  type AgentMessage,
  type AssistantMessage,
  type BlockDelta,
  type Draft,
  type EventBody,
  type EventOf,
  finishDraft,
  growDraft,
  type StopReason,
} from "@coppice/protocol";
import { hasCallInText } from "@coppice/session";
import { type ModelChunk, ModelError, type ModelFinish, type ModelRequest, type WireRequest } from "./model.ts";
import { type Asker, nextEntry, type Run, type Step } from "./run.ts";

/** A request that the provider finds too large is tried this many times, each time with more room made. */
export const MOST_OVERFLOWS = 3;
const ATTEMPTS = 4;
const FIRST_DELAY_MS = 500;
/** A provider that asks for a longer wait is not waited for: the user is told, and can retry. */
const LONGEST_DELAY_MS = 120_000;

/** Tries a model call again while its failure is transient. */
export async function* withRetries<Outcome>({ host, signal }: Asker, call: () => Step<Outcome>): Step<Outcome> {
  for (let attempt = 1; ; attempt++) {
    try {
      return yield* call();
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || error.kind !== "transient" || attempt === ATTEMPTS)
        throw error;
      const delayMs = error.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempt - 1);
      if (delayMs > LONGEST_DELAY_MS) {
        throw new ModelError(`${error.message} It asks to wait ${Math.ceil(delayMs / 60_000)} minutes.`, {
          cause: error,
        });
      }
      yield { type: "retry", attempt, delayMs, reason: error.message };
      await host.sleep(delayMs, signal);
    }
  }
}

function hasHalfCharacter(value: unknown): boolean {
  if (typeof value === "string") return !value.isWellFormed();
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(hasHalfCharacter);
  return Object.entries(value).some(([key, item]) => !key.isWellFormed() || hasHalfCharacter(item));
}

function mend(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(mend);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), mend(item)]));
}

/** Replaces every lone surrogate in plain data, since providers refuse a request that holds one. */
function wellFormed<Data>(data: Data): Data {
  return hasHalfCharacter(data) ? (mend(data) as Data) : data;
}

interface ReplyListener {
  onDelta(draft: Draft, delta: BlockDelta): void;
  /** If it throws, the reply counts as failed. */
  onFinish(finish: ModelFinish): void;
}

type Update = Omit<EventOf<"message_update">, "seq">;

export function messageEnd(run: Run, messageId: string, message: AgentMessage): EventBody {
  return { type: "message_end", messageId, ...nextEntry(run, messageId), message };
}

/** Announces a request, and gives its reply: it ends with `finish`, or throws. */
export async function* sendRequest(
  { model, host, signal, estimator }: Asker,
  request: ModelRequest,
  requestId: string,
): Step<AsyncIterable<ModelChunk>> {
  const { purpose } = request;
  const contextTokens = estimator.request(request);
  yield { type: "model_request", requestId, purpose, contextTokens, contextWindow: estimator.window };
  return (async function* () {
    let isFinished = false;
    const onRequest = (wire: WireRequest): Promise<void> => host.onRequest({ ...wire, requestId, purpose });
    for await (const chunk of model.stream(wellFormed(request), { signal, onRequest })) {
      signal.throwIfAborted();
      isFinished ||= chunk.kind === "finish";
      yield chunk;
    }
    if (!isFinished)
      throw new ModelError(`The reply of ${model.name} ended before it was finished.`, { kind: "transient" });
  })();
}

/** Servers send empty ids, and reuse them from turn to turn. */
function claimCallId({ usedCallIds, isCallIdTaken, host }: Run, wanted: string | undefined): string {
  const id = wanted && !usedCallIds.has(wanted) && !isCallIdTaken?.(wanted) ? wanted : `call_${host.newId()}`;
  usedCallIds.add(id).add(wanted ?? id);
  return id;
}

/** Streams one assistant message. If the model fails or is stopped, what it had said is kept, and this throws. */
export async function* streamReply(run: Run, request: ModelRequest, listener: ReplyListener): Step<AssistantMessage> {
  const { model, signal, host, runId } = run;
  const [requestId, messageId] = [host.newId(), host.newId()];
  const start = { type: "message_start", messageId, role: "assistant" } as const;
  let draft: Draft = [];
  let finish: ModelFinish = { kind: "finish", stopReason: "stop" };

  const messageSoFar = (stopReason: StopReason): AssistantMessage => ({
    role: "assistant",
    content: finishDraft(draft, stopReason),
    model: model.name,
    ...(finish.usage && { usage: finish.usage }),
    ...(finish.replay && { replay: finish.replay }),
    stopReason,
  });

  try {
    for await (const chunk of yield* sendRequest(run, request, requestId)) {
      if (chunk.kind === "finish") {
        finish = chunk;
        continue;
      }
      if (!draft.length) yield start;
      const { kind, index, delta } = chunk;
      const update: Update = { type: "message_update", messageId, kind, index, delta, runId, timestamp: host.now() };
      if (kind === "toolCall" && !draft[index]) {
        update.toolCallId = claimCallId(run, chunk.toolCallId);
        update.toolName = chunk.toolName ?? "";
      }
      draft = growDraft(draft, update);
      run.events.add(update);
      listener.onDelta(draft, update);
    }
    listener.onFinish(finish);
  } catch (error) {
    if (draft.length) yield messageEnd(run, messageId, messageSoFar(signal.aborted ? "aborted" : "error"));
    throw error;
  }

  const callsTools = finish.stopReason === "stop" && draft.some((block) => block.kind === "toolCall");
  const whole = messageSoFar(callsTools ? "toolUse" : finish.stopReason);
  const message: AssistantMessage = hasCallInText(whole, request.tools)
    ? { ...whole, stopReason: "error", callInText: true }
    : whole;
  if (finish.usage) run.estimator.calibrate(request, finish.usage.input);
  if (!draft.length) yield start;
  yield messageEnd(run, messageId, message);
  if (finish.notice) yield { type: "notice", message: finish.notice };
  return message;
}
