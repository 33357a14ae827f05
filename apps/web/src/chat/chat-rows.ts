import type {
  AssistantMessage,
  MessageEntry,
  RunSummary,
  SessionEntry,
  ToolResultMessage,
  UserMessage,
} from "@coppice/protocol";
import type { Selection } from "../data/navigation.ts";

export type Entry<Message> = MessageEntry & { message: Message };
export type Results = ReadonlyMap<string, Entry<ToolResultMessage>>;

export type ChatRow = { key: string } & (
  | { kind: "user"; entry: Entry<UserMessage> }
  | { kind: "assistant"; entry: Entry<AssistantMessage>; results: Results }
  | { kind: "note"; entry: Exclude<SessionEntry, MessageEntry> }
  | { kind: "ending"; run: RunSummary; isLast: boolean }
  | { kind: "live" }
);

function hasRole<Role extends MessageEntry["message"]["role"]>(
  entry: SessionEntry,
  role: Role,
): entry is Entry<Extract<MessageEntry["message"], { role: Role }>> {
  return entry.type === "message" && entry.message.role === role;
}

function stoppedShort({ status }: RunSummary): boolean {
  return status === "failed" || status === "cancelled" || status === "interrupted";
}

/** A tool's result has no row: it belongs to the message that called it. `liveKey`: a run is writing under this path. */
export function chatRowsOf(
  path: readonly SessionEntry[],
  runsByLeaf: ReadonlyMap<string | null, readonly RunSummary[]>,
  liveKey: string | undefined,
): ChatRow[] {
  const rows: ChatRow[] = [];
  let results = new Map<string, Entry<ToolResultMessage>>();
  for (const [index, entry] of path.entries()) {
    const key = entry.id;
    if (entry.type !== "message") rows.push({ key, kind: "note", entry });
    else if (hasRole(entry, "toolResult")) results.set(entry.message.toolCallId, entry);
    else if (hasRole(entry, "assistant")) {
      results = new Map();
      rows.push({ key, kind: "assistant", entry, results });
    } else if (hasRole(entry, "user")) rows.push({ key, kind: "user", entry });

    const run = runsByLeaf.get(entry.id)?.at(-1);
    const next = path[index + 1];
    const wasTakenUp = next ? !hasRole(next, "user") : liveKey !== undefined;
    if (run && stoppedShort(run) && !wasTakenUp) rows.push({ key: run.runId, kind: "ending", run, isLast: !next });
  }
  if (liveKey) rows.push({ key: liveKey, kind: "live" });
  return rows;
}

export function showsSelection(row: ChatRow, { entryId, toolCallId }: Selection): boolean {
  if (row.kind === "ending" || row.kind === "live") return false;
  if (row.entry.id === entryId) return true;
  if (row.kind !== "assistant") return false;
  return (
    row.entry.message.content.some((block) => block.type === "toolCall" && block.id === toolCallId) ||
    [...row.results.values()].some((result) => result.id === entryId)
  );
}
