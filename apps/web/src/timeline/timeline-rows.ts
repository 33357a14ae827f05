import type { OutlineEvent, RunSummary, SessionEntry } from "@coppice/protocol";
import type { Selection } from "../data/navigation.ts";

export type TimelineRow = { key: string } & (
  | { kind: "run"; runId: string }
  | { kind: "event"; event: OutlineEvent; sinceStartMs: number }
);

/** The runs that wrote a path, and those that started on it and wrote nothing, oldest first. */
export function runIdsOf(
  path: readonly SessionEntry[],
  runsByLeaf: ReadonlyMap<string | null, readonly RunSummary[]>,
): string[] {
  const ids = new Set<string>();
  for (const { id, runId } of path) {
    if (runId) ids.add(runId);
    for (const run of runsByLeaf.get(id) ?? []) ids.add(run.runId);
  }
  return [...ids];
}

/** A run whose outline is not loaded has only its heading, which fetches it when shown. */
export function timelineRowsOf(
  runIds: readonly string[],
  outlines: ReadonlyMap<string, readonly OutlineEvent[]>,
): TimelineRow[] {
  return runIds.flatMap((runId): TimelineRow[] => {
    const events = outlines.get(runId) ?? [];
    const start = events[0]?.timestamp ?? 0;
    return [
      { key: runId, kind: "run", runId },
      ...events.map((event): TimelineRow => {
        return { key: `${runId}:${event.seq}`, kind: "event", event, sinceStartMs: event.timestamp - start };
      }),
    ];
  });
}

export function selectionOf(event: OutlineEvent): Selection {
  return {
    from: "timeline",
    runId: event.runId,
    seq: event.seq,
    entryId: "entryId" in event ? event.entryId : event.type === "message_start" ? event.messageId : undefined,
    toolCallId: "toolCallId" in event ? event.toolCallId : undefined,
  };
}

export function isSelected(event: OutlineEvent, { runId, seq, toolCallId, entryId }: Selection): boolean {
  if (runId && runId !== event.runId) return false;
  if (seq) return seq === event.seq;
  if (toolCallId) return "toolCallId" in event && event.toolCallId === toolCallId;
  return "entryId" in event && event.entryId === entryId;
}
