import { stripVTControlCharacters } from "node:util";
import { type Image, parseJson, type Text, type ToolResultMessage, textOf } from "@coppice/protocol";
import { imageIn } from "../imports/format.ts";
import { type Parts, Step, type StepOf, WrappedOutput } from "./records.ts";

// Codex gives the model its own notes in the user's role. These tell them from what the user typed.

const OPENING_TAG =
  /^<(environment_context|user_instructions|turn_aborted|subagent_notification|skill|user_shell_command|recommended_plugins|codex_internal_context|goal_context|hook_prompt|user_action|agent_message_board_notification|external_[\w.-]+)[ >]/;
const OPENING_WORDS = [
  "# AGENTS.md instructions",
  "Warning: The maximum number of unified exec processes",
  "Warning: apply_patch was requested via ",
  "Warning: Your account was flagged for potentially high-risk cyber activity",
];
/** A note on an image or a recording stands in for what the user attached. */
const USERS_KINDS = /^(user\.|images\.|audio\.|unknown$|$)/;

/** Newer versions label each part of a message with where it came from. */
function isInjectedKind(kind: string): boolean {
  return !USERS_KINDS.test(kind);
}

/** Whether it holds nothing but such notes. A prompt that quotes one goes on after it. */
function isInjectedText(text: string): boolean {
  for (let rest = text.trimStart(); rest; ) {
    if (OPENING_WORDS.some((words) => rest.startsWith(words))) return true;
    const [, tag] = OPENING_TAG.exec(rest) ?? [];
    const closing = `</${tag}>`;
    const end = tag ? rest.lastIndexOf(closing) : -1;
    if (end < 0) return false;
    rest = rest.slice(end + closing.length).trimStart();
  }
  return true;
}

export type Outcome = Pick<ToolResultMessage, "content" | "details" | "isError" | "durationMs">;

const IMAGE_FRAME = /^<\/?image( name=[^>]*)?>$/;
const REQUEST_HEADING = "## My request for Codex:";
const COMMAND_HEADER = /^(?:Process exited with code|Exit code:) (-?\d+)\n(?:.*\n){0,3}?Output:\n?/m;

export function contentOf(parts: Parts): (Text | Image)[] {
  return parts.flatMap(({ text, image_url: url }): (Text | Image)[] => {
    if (!url) return text?.trim() ? [{ type: "text", text }] : [];
    return [imageIn(url) ?? { type: "text", text: `[Image: ${url.slice(0, 500)}]` }];
  });
}

/** What the user typed or attached, of a user-role item. */
export function typedContent(message: StepOf<"message">): (Text | Image)[] {
  const kinds = message.internal_chat_message_metadata_passthrough?.content_item_kinds;
  const isLabelled = kinds?.length === message.content.length;
  const parts = message.content.filter((_, index) => !isLabelled || !isInjectedKind(kinds[index] ?? ""));
  return contentOf(parts).flatMap((block) => {
    if (block.type === "image") return block;
    const { text } = block;
    if (isInjectedText(text) || IMAGE_FRAME.test(text)) return [];
    const heading = text.startsWith("# Context from my IDE") ? text.indexOf(REQUEST_HEADING) : -1;
    return heading < 0 ? block : { type: "text", text: text.slice(heading + REQUEST_HEADING.length).trim() };
  });
}

function unwrap(output: string): { text: string; exitCode?: number; seconds?: number } {
  const wrapped = output.startsWith('{"output"') && WrappedOutput.safeParse(parseJson(output)).data;
  if (wrapped)
    return { text: wrapped.output, exitCode: wrapped.metadata.exit_code, seconds: wrapped.metadata.duration_seconds };
  const header = /^(Command|Chunk ID|Exit code|Wall time):/.test(output) && COMMAND_HEADER.exec(output);
  if (!header) return { text: output };
  return { text: output.slice(header.index + header[0].length), exitCode: Number(header[1]) };
}

/** Codex has no error flag, so a failure is recognized by the exit code and by Codex's own wording. */
export function outcomeOf(output: string | Parts): Outcome {
  if (typeof output !== "string") return { content: contentOf(output), isError: false };
  const { text, exitCode, seconds } = unwrap(output);
  const content: Text[] = [{ type: "text", text: text.includes("\u001b") ? stripVTControlCharacters(text) : text }];
  const durationMs = seconds ? seconds * 1000 : undefined;
  if (exitCode !== undefined) return { content, durationMs, details: { exitCode }, isError: exitCode !== 0 };
  return { content, isError: /^(\w+ (verification )?failed\b|failed (to|in) |aborted\b)/.test(text) };
}

/** Empty where the summary is encrypted, which only the provider can read. */
export function summaryOf({ message, replacement_history: history }: StepOf<"compacted">): string {
  if (message?.trim()) return message;
  const steps = (history ?? []).map((item) => Step.safeParse(item).data);
  if (steps.includes(undefined)) return "";
  return steps
    .flatMap((step) => (step?.type === "message" && step.role !== "developer" ? [typedContent(step)] : []))
    .map((content) => textOf({ content }))
    .join("\n\n")
    .trim();
}
