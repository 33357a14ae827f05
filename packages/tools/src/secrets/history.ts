// A session that was imported, or stored by an earlier release, holds its tools' results unmasked.
import { setImmediate as nextTick } from "node:timers/promises";
import { type SessionEntry, type ToolCall, textOf } from "@coppice/protocol";
import { textsIn } from "./redactor.ts";
import { isSecretFile, secretsIn } from "./secret-files.ts";
import { findShapes } from "./shapes.ts";
import { WorkspaceRedactor } from "./workspace-redactor.ts";

const ENTRIES_PER_TURN = 500;
/** An argument that is a path, or a command that only prints one. */
const FILE_READ = /^(?:(?:cat|head|tail|type) (?:-\w+ )?["']?)?([^\n"';&|]{1,300})["']?$/;

const asSent = new WeakMap<SessionEntry, SessionEntry>();

function secretFileReadBy(call: ToolCall): string | undefined {
  return textsIn(call.arguments)
    .map((text) => FILE_READ.exec(text)?.[1]?.replaceAll("\\", "/") ?? "")
    .find(isSecretFile);
}

/** A redactor that also knows the secrets which the entries themselves give away. Their files may be long gone. */
export async function redactorOfEntries(
  entries: readonly SessionEntry[],
  base: WorkspaceRedactor,
): Promise<WorkspaceRedactor> {
  const redactor = new WorkspaceRedactor([base]);
  await learnFromEntries(redactor, entries);
  return redactor;
}

export async function learnFromEntries(redactor: WorkspaceRedactor, entries: readonly SessionEntry[]): Promise<void> {
  const filesByCall = new Map<string, string | undefined>();
  for (const [index, entry] of entries.entries()) {
    if (index % ENTRIES_PER_TURN === ENTRIES_PER_TURN - 1) await nextTick();
    if (entry.type !== "message") continue;
    const { message } = entry;
    for (const text of textsIn(message.content))
      redactor.learn(findShapes(text).map(({ start, end }) => ({ value: text.slice(start, end) })));
    for (const block of message.content)
      if (block.type === "toolCall") filesByCall.set(block.id, secretFileReadBy(block));
    const path = message.role === "toolResult" && !message.isError && filesByCall.get(message.toolCallId);
    if (path) redactor.learn(secretsIn(path, textOf(message)));
  }
}

/** A path with its results masked, to be sent to a model. Each entry is looked at once, and then stays as it was sent. */
export async function withResultsMasked(path: SessionEntry[], base: WorkspaceRedactor): Promise<SessionEntry[]> {
  const fresh = path.filter((entry) => !asSent.has(entry));
  const redactor = await redactorOfEntries(fresh, base);
  for (const entry of fresh) {
    asSent.set(entry, entry);
    if (entry.type !== "message" || entry.message.role !== "toolResult" || entry.editedFrom) continue;
    const { value: content, isMasked } = redactor.redactForModel(entry.message.content);
    if (isMasked) asSent.set(entry, { ...entry, message: { ...entry.message, content } });
  }
  return path.map((entry) => asSent.get(entry) ?? entry);
}
