import {
  type Image,
  mainArgumentOf,
  type SessionEntry,
  senderOf,
  type ToolCall,
  type ToolResultMessage,
  textOf,
} from "@coppice/protocol";
import { argumentsOf, ENDINGS, type Exported, noteOf, troubleOf } from "../exporter.ts";
import { escapeHtml, fieldList, folded, preformatted, prose } from "./markup.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { findingHtml, runHtml } from "./run.ts";

/** The sub-agents not drawn yet, by id. Each is drawn once, so an imported session cannot nest one inside itself. */
type Subagents = Map<string, Exported>;

function imagesOf(content: readonly (Image | { type: "text" })[]): string {
  const imageOf = ({ mimeType, data }: Image): string =>
    /^image\/(png|jpeg|gif|webp)$/.test(mimeType)
      ? `<img alt="Attached image" src="data:${mimeType};base64,${escapeHtml(data)}">`
      : `<p class="quiet">An image (${escapeHtml(mimeType)}) was left out.</p>`;
  return content.map((block) => (block.type === "image" ? imageOf(block) : "")).join("");
}

function argumentList(call: ToolCall): string {
  if (call.rawArguments !== undefined) return preformatted(argumentsOf(call));
  return fieldList(Object.entries(call.arguments));
}

function subagentHtml({ details }: ToolResultMessage, subagents: Subagents): string {
  const session = subagents.get(details?.subagent?.childSessionId ?? "");
  if (!session) return "";
  subagents.delete(session.id);
  const outline = outlineOf(session);
  // Its first entry is the task, which the call shows.
  const steps = session.path.slice(1).map((entry) => entryHtml(entry, outline, subagents));
  return `<div class="subagent"><h2>The sub-agent's steps</h2>${steps.join("")}</div>`;
}

function toolRow(name: string, call: ToolCall | undefined, result?: ToolResultMessage, steps = ""): string {
  const trouble = result ? troubleOf(result) : "no result";
  const time = result?.durationMs === undefined ? "" : `${Math.round(result.durationMs).toLocaleString("en")} ms`;
  const summary = `<b>${escapeHtml(name)}</b><code>${escapeHtml(call ? mainArgumentOf(call) : "")}</code><span>${trouble || time}</span>`;
  const diff = result?.details?.diff;
  const output = result
    ? preformatted(textOf(result)) + (diff ? preformatted(diff) : "") + imagesOf(result.content)
    : "";
  return folded(summary, (call ? argumentList(call) : "") + steps + output, trouble ? "tool trouble" : "tool");
}

export function entryHtml(entry: SessionEntry, outline: Outline, subagents: Subagents): string {
  const { findings = [], runs = [] } = outline.under.get(entry.id) ?? {};
  return contentHtml(entry, outline, subagents) + findings.map(findingHtml).join("") + runs.map(runHtml).join("");
}

/** A call is drawn with its result, so a reply draws only those that never got one. */
function contentHtml(entry: SessionEntry, { callOf, answered }: Outline, subagents: Subagents): string {
  if (entry.type !== "message") {
    const { heading, text } = noteOf(entry);
    return folded(heading, prose(text), "note");
  }
  const { message } = entry;
  if (message.role === "toolResult")
    return toolRow(message.toolName, callOf.get(entry.id), message, subagentHtml(message, subagents));
  if (message.role === "user") {
    const notes = [
      ...(message.uploads ?? []).map(({ path }) => `Uploaded ${path}`),
      ...(message.memories ?? []).map(({ text }) => `Recalled: ${text}`),
    ].map((note) => `<p class="quiet">${escapeHtml(note)}</p>`);
    const { sender, content } = senderOf(message);
    return `<div class="user"><h2>${sender ? `From ${sender}` : "User"}</h2><p>${escapeHtml(textOf({ content }))}</p>${imagesOf(message.content)}${notes.join("")}</div>`;
  }
  const blocks = message.content.map((block) => {
    if (block.type === "text") return prose(block.text);
    if (block.type === "thinking") return block.thinking && folded("Reasoning", prose(block.thinking), "note");
    return answered.has(block) ? "" : toolRow(block.name, block);
  });
  const ending = ENDINGS[message.stopReason];
  const heading = textOf(message).trim() && `<h2>${escapeHtml(message.model || "Assistant")}</h2>`;
  return heading + blocks.join("") + (ending ? `<p class="trouble">${ending}</p>` : "");
}
