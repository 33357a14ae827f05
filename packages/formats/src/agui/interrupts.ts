import {
  AguiApproval,
  type AguiResume,
  AnswerRequest,
  type ApprovalRequest,
  CoppiceError,
  type EventOf,
} from "@coppice/protocol";
import * as z from "zod";

export type Ask = EventOf<"tool_permission"> | EventOf<"question">;

/** An interrupt's id holds all that is needed to go on, so nothing is kept between two requests. */
export interface Resumption {
  runId: string;
  /** The last event that the client was given. */
  seq: number;
  toolCallId: string;
  answer: ApprovalRequest | AnswerRequest;
}

const QUESTION_MARK = "q";

export function interruptOf(ask: Ask, seq: number): object {
  const id = `${ask.runId}:${ask.type === "question" ? QUESTION_MARK : ""}${seq}:${ask.toolCallId}`;
  // The client has never seen a sub-agent's call, only the one that delegated.
  const toolCallId = ask.via ?? ask.toolCallId;
  if (ask.type === "question") {
    const [responseSchema, metadata] = [z.toJSONSchema(AnswerRequest), { options: ask.options }];
    return { id, toolCallId, reason: "input_required", message: ask.question, responseSchema, metadata };
  }
  const [responseSchema, metadata] = [z.toJSONSchema(AguiApproval), { toolName: ask.toolName, ...ask.question }];
  return { id, toolCallId, reason: "tool_call", message: ask.reason, responseSchema, metadata };
}

function answerOf(entry: AguiResume, isQuestion: boolean): Resumption["answer"] {
  if (entry.status === "cancelled") return isQuestion ? { text: null } : { decision: "deny" };
  const { payload = { approved: true } } = entry;
  if ("text" in payload !== isQuestion) {
    const wanted = isQuestion ? "a question must be {text}" : "an approval must be {approved}";
    throw new CoppiceError("invalid_request", `resume: the payload for ${wanted}.`);
  }
  if ("text" in payload) return payload;
  const { approved, ...rest } = payload;
  return { decision: approved ? "allow" : "deny", ...rest };
}

export function resumptionOf(entry: AguiResume, isOfThread: (runId: string) => boolean): Resumption {
  const [, runId, mark, seq, toolCallId] = entry.interruptId.match(/^([^:]+):(q?)(\d+):(.+)$/s) ?? [];
  if (!runId || !toolCallId || !isOfThread(runId)) {
    throw new CoppiceError(
      "invalid_request",
      `resume: this thread has no interrupt "${entry.interruptId.slice(0, 100)}". Use an id from RUN_FINISHED.`,
    );
  }
  return { runId, seq: Number(seq), toolCallId, answer: answerOf(entry, mark === QUESTION_MARK) };
}
