import {
  type Artifact,
  type AssistantMessage,
  type Explanation,
  isUnfinished,
  type MessageEntry,
  type RunSummary,
  type SessionEntry,
  type ToolResultMessage,
  toolCallsOf,
  type UserMessage,
} from "@coppice/protocol";
import type { Selection } from "../data/navigation.ts";
import type { PlacedNotices, RunNotice } from "./run-notices.ts";

export type Entry<Message> = MessageEntry & { message: Message };
export type Note = Exclude<SessionEntry, MessageEntry>;
export type Verdict = Extract<SessionEntry, { type: "verdict" }>;
export type Results = ReadonlyMap<string, Entry<ToolResultMessage>>;

/** How a call ended, known from its last event before its result is an entry. */
export type CallOutcome = Pick<ToolResultMessage, "content" | "details" | "isError" | "failure" | "durationMs">;

/** `entryId` is the last tool result that wrote it. */
export type ShownArtifact = Artifact & { entryId: string };

export type ChatRow = {
  key: string;
  /** The key of the `steps` row that folds it away. */
  foldKey?: string;
} & (
  | { kind: "user"; entry: Entry<UserMessage> }
  | { kind: "assistant"; entry: Entry<AssistantMessage>; results: Results; verdict?: Verdict }
  | { kind: "discarded"; entry: Entry<AssistantMessage>; verdict?: Verdict }
  | { kind: "notice"; notice: RunNotice }
  | { kind: "note"; entry: Note }
  /** `entries` runs from the first step to the answer, and `before` is the entry above them. */
  | { kind: "steps"; entries: readonly SessionEntry[]; before: SessionEntry | undefined }
  | { kind: "artifacts"; artifacts: Map<string, ShownArtifact> }
  | { kind: "fork"; at: SessionEntry }
  | { kind: "ending"; run: RunSummary; isLast: boolean }
  | { kind: "explanation"; explanation: Explanation }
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

export function isAnswer(message: AssistantMessage): boolean {
  return !isUnfinished(message) && !toolCallsOf(message).length;
}

function verdictOn(draft: SessionEntry | undefined, next: SessionEntry | undefined): Verdict | undefined {
  return next?.type === "verdict" && next.messageId === draft?.id ? next : undefined;
}

/** These say what shaped the run, so they stay in view when its steps are folded. */
const NEVER_FOLDED = new Set<ChatRow["kind"]>(["fork", "note", "notice", "explanation"]);

/** A user's answer to a question is never folded either. */
function staysInView(row: ChatRow): boolean {
  if (row.kind !== "assistant") return NEVER_FOLDED.has(row.kind);
  return toolCallsOf(row.entry.message).some(({ name }) => name === "ask_user");
}

interface RowSources {
  notices: PlacedNotices;
  runsByLeaf: ReadonlyMap<string | null, readonly RunSummary[]>;
  explanations?: readonly Explanation[];
  hasSiblings?(entry: SessionEntry): boolean;
  /** A run is writing under this path. */
  liveKey?: string;
  liveRunId?: string;
}

/** A tool's result has no row: it belongs to the message that called it, as a verdict does to its draft. */
export function chatRowsOf(
  path: readonly SessionEntry[],
  { runsByLeaf, hasSiblings, liveKey, liveRunId, notices, explanations = [] }: RowSources,
): ChatRow[] {
  const rows: ChatRow[] = [];
  let results = new Map<string, Entry<ToolResultMessage>>();
  let firstStep: { row: number; index: number } | undefined;
  let written: Extract<ChatRow, { kind: "artifacts" }> | undefined;

  function addResult(entry: Entry<ToolResultMessage>): void {
    results.set(entry.message.toolCallId, entry);
    for (const artifact of entry.message.details?.artifacts ?? []) {
      written ??= { key: `artifacts ${entry.id}`, kind: "artifacts", artifacts: new Map() };
      written.artifacts.set(artifact.name, { ...artifact, entryId: entry.id });
    }
  }

  /** What the steps wrote comes after the last of them, and is never folded with them. */
  function endSteps(): void {
    if (written) rows.push(written);
    written = undefined;
  }

  function foldSteps(answer: SessionEntry, answerIndex: number): void {
    if (!firstStep) return;
    const { row, index } = firstStep;
    const key = `steps ${answer.id}`;
    const folded = rows.slice(row).filter((step) => !staysInView(step));
    for (const step of folded) step.foldKey = key;
    if (folded.length)
      rows.splice(row, 0, { key, kind: "steps", entries: path.slice(index, answerIndex + 1), before: path[index - 1] });
    firstStep = undefined;
  }

  function addNotices(list: readonly RunNotice[] = []): void {
    for (const notice of list) rows.push({ key: `${notice.runId}:${notice.seq}`, kind: "notice", notice });
  }

  function wasRetried({ id, runId, message }: Entry<AssistantMessage>, next: SessionEntry | undefined): boolean {
    if (message.stopReason !== "error") return false;
    if (next && next.runId === runId && !hasRole(next, "user")) return true;
    return notices.after.get(id)?.some(({ type }) => type === "retry") ?? false;
  }

  for (const [index, entry] of path.entries()) {
    const key = entry.id;
    const next = path[index + 1];
    if (hasSiblings?.(entry)) rows.push({ key: `fork ${entry.parentId}`, kind: "fork", at: entry });
    addNotices(notices.before.get(key));
    if (entry.type !== "message") {
      if (!verdictOn(path[index - 1], entry)) rows.push({ key, kind: "note", entry });
    } else if (hasRole(entry, "toolResult")) addResult(entry);
    else if (hasRole(entry, "assistant")) {
      if (isAnswer(entry.message)) {
        foldSteps(entry, index);
        endSteps();
      } else if (!isUnfinished(entry.message)) firstStep ??= { row: rows.length, index };
      results = new Map();
      const verdict = verdictOn(entry, next);
      if (verdict?.sentBack || entry.message.callInText || wasRetried(entry, next))
        rows.push({ key, kind: "discarded", entry, verdict });
      else rows.push({ key, kind: "assistant", entry, results, verdict });
    } else if (hasRole(entry, "user")) {
      // What the user said is never folded away, so a steering message splits the steps in two.
      if (entry.message.steering) foldSteps(entry, index);
      firstStep = undefined;
      endSteps();
      rows.push({ key, kind: "user", entry });
    }

    addNotices(notices.after.get(key));
    const run = runsByLeaf.get(entry.id)?.at(-1);
    const wasContinued = next ? !hasRole(next, "user") : liveKey !== undefined;
    if (run && stoppedShort(run) && !wasContinued) {
      addNotices(notices.after.get(run.runId));
      endSteps();
      rows.push({ key: run.runId, kind: "ending", run, isLast: !next });
    }
    for (const { runId } of runsByLeaf.get(key) ?? []) {
      const explanation = explanations.find((each) => each.runId === runId);
      if (explanation) rows.push({ key: `explanation ${runId}`, kind: "explanation", explanation });
    }
  }
  endSteps();
  if (liveKey && liveRunId) addNotices(notices.after.get(liveRunId));
  if (liveKey) rows.push({ key: liveKey, kind: "live" });
  return rows;
}

/** The call in this row that the selection names, by its own id or by its result's. */
export function selectedCallIn(row: ChatRow, { entryId, toolCallId }: Selection): string | undefined {
  if (row.kind !== "assistant") return undefined;
  return toolCallsOf(row.entry.message).find(
    ({ id }) => id === toolCallId || (entryId !== undefined && row.results.get(id)?.id === entryId),
  )?.id;
}

export function showsSelection(row: ChatRow, selection: Selection): boolean {
  if (row.kind === "explanation") return row.explanation.runId === selection.explanationOf;
  if (row.kind === "ending") return row.run.runId === selection.runId && !selection.entryId && !selection.toolCallId;
  if ("verdict" in row && row.verdict && row.verdict.id === selection.entryId) return true;
  return "entry" in row && (row.entry.id === selection.entryId || selectedCallIn(row, selection) !== undefined);
}
