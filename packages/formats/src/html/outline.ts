import { type Finding, messageIn, type SessionEntry, type ToolCall, toolCallsOf } from "@coppice/protocol";
import type { Exported, ExportedRun } from "../exporter.ts";

export interface Outline {
  /** By the parent's id. */
  children: Map<string | null, SessionEntry[]>;
  /** Each end of the tree, and the leaf, with the entry at which its branch parts from the others. */
  branches: { end: SessionEntry; start: SessionEntry; length: number }[];
  /** By the id of the result's entry. */
  callOf: Map<string, ToolCall>;
  answered: Set<ToolCall>;
  /** By entry, what is shown under it: its findings, and the runs that ended there. */
  under: Map<string | null, { findings: Finding[]; runs: ExportedRun[] }>;
}

/** Parents come before their children, so no walk is needed, however deep the tree is. */
export function outlineOf({ entries, path, runs }: Exported): Outline {
  const children: Outline["children"] = new Map();
  for (const entry of entries) {
    const siblings = children.get(entry.parentId) ?? [];
    children.set(entry.parentId, siblings);
    siblings.push(entry);
  }
  const outline: Outline = { children, branches: [], callOf: new Map(), answered: new Set(), under: new Map() };
  const places = new Map<string | null, { start: SessionEntry; length: number; calls: ToolCall[] }>();
  for (const entry of entries) {
    const above = places.get(entry.parentId);
    const start = above && children.get(entry.parentId)?.length === 1 ? above.start : entry;
    const length = (above?.length ?? 0) + 1;
    const message = messageIn(entry);
    const calls = message?.role === "assistant" ? toolCallsOf(message) : (above?.calls ?? []);
    places.set(entry.id, { start, length, calls });
    const call = message?.role === "toolResult" && calls.find(({ id }) => id === message.toolCallId);
    if (call) {
      outline.callOf.set(entry.id, call);
      outline.answered.add(call);
    }
    if (!children.has(entry.id) || entry === path.at(-1)) outline.branches.push({ end: entry, start, length });
  }
  const under = (id: string | null): { findings: Finding[]; runs: ExportedRun[] } => {
    const found = outline.under.get(id) ?? { findings: [], runs: [] };
    outline.under.set(id, found);
    return found;
  };
  const lastOfRun = new Map(entries.map(({ id, runId }) => [runId, id]));
  for (const run of runs.values()) {
    const lastId = lastOfRun.get(run.start.id) ?? run.start.parentId;
    under(lastId).runs.push(run);
    // The run's own line has its error, and `call_in_text` only ever stands beside `call_as_text`.
    for (const finding of run.findings)
      if (finding.kind !== "run_failed" && finding.kind !== "call_in_text")
        under(finding.entryId ?? lastId).findings.push(finding);
  }
  // Forks end in any order. They are listed as they began, which is how the switches number them.
  const positions = new Map(entries.map((entry, position) => [entry, position]));
  outline.branches.sort((a, b) => (positions.get(a.start) ?? 0) - (positions.get(b.start) ?? 0));
  return outline;
}
