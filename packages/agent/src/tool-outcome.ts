import {
  previewOf,
  type ToolCall,
  type ToolFailure,
  type ToolResult,
  type ToolResultMessage,
  textOf,
} from "@coppice/protocol";

import { MAX_RESULT_BYTES } from "./tool.ts";

export interface ToolOutcome {
  result: ToolResult;
  failure?: ToolFailure;
  durationMs?: number;
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

export function refusal(failure: ToolFailure, text: string): ToolOutcome {
  return { result: textResult(text), failure };
}

/** For a call that was stopped: the output that the user had been shown, and then why there is no more. */
export function stoppedAfter(output: string, why: string): ToolOutcome {
  return refusal("cancelled", [output.trimEnd(), why].filter(Boolean).join("\n\n"));
}

export function notJsonProblem({ name, rawArguments = "" }: ToolCall): string {
  return `The arguments are not one whole JSON object, so ${name} was not run. If they were cut off, send less at a time. They began: ${previewOf(rawArguments)}`;
}

export function resultMessage(call: ToolCall, { result, failure, durationMs }: ToolOutcome): ToolResultMessage {
  const { id: toolCallId, name: toolName } = call;
  return { role: "toolResult", toolCallId, toolName, ...result, isError: !!failure, failure, durationMs };
}

const ROOM_FOR_NOTE = 200;
const CUT_ADVICE = "Ask for a smaller part to see them.";

const bytesOf = (result: ToolResult): Uint8Array => new TextEncoder().encode(textOf(result));
const cutNote = (cut: number, total: number): string => `\n[${cut} of ${total} bytes were cut here. ${CUT_ADVICE}]\n`;

/** Keeps the head and the tail of a text that is too long, and says what was cut. */
export function capResult(result: ToolResult, maxBytes = MAX_RESULT_BYTES): ToolResult {
  const bytes = bytesOf(result);
  if (bytes.length <= maxBytes) return result;
  const characterStart = (offset: number): number =>
    ((bytes[offset] ?? 0) & 0xc0) === 0x80 ? characterStart(offset - 1) : offset;
  const kept = Math.floor((maxBytes - ROOM_FOR_NOTE) / 2);
  const [from, to] = [characterStart(kept), characterStart(bytes.length - kept)];
  const decoder = new TextDecoder();
  const note = cutNote(to - from, bytes.length);
  const text = decoder.decode(bytes.subarray(0, from)) + note + decoder.decode(bytes.subarray(to));
  return { ...result, content: [{ type: "text", text }, ...result.content.filter((block) => block.type === "image")] };
}

/**
 * Returns `whole` cut to each size limit that `earlier` may have been cut to, the likeliest last. The limit depends on
 * the model's window and is not stored, but the length of a cut result gives it to within a few bytes, since a cut
 * moves to the start of a character.
 */
export function cappedLike(earlier: ToolResult, whole: ToolResult): ToolResult[] {
  if (!textOf(earlier).includes(CUT_ADVICE)) return [capResult(whole)];
  const [length, total] = [bytesOf(earlier).length, bytesOf(whole).length];
  const cut = total - length + cutNote(total, total).length;
  const cap = Math.max(0, length - cutNote(cut, total).length) + ROOM_FOR_NOTE;
  const nearby = [8, 6, 4, -4, 2, -2, 0].map((offset) => Math.max(ROOM_FOR_NOTE, cap + offset));
  return [MAX_RESULT_BYTES, ...nearby].map((each) => capResult(whole, each));
}
