import { type LogRecord, newHeader, type SessionHeader } from "@coppice/session";
import type { Exported, Exporter } from "../exporter.ts";

function* recordsOf(session: Exported): Generator<SessionHeader | LogRecord> {
  const { id, title, createdAt, updatedAt: timestamp, entries, runs } = session;
  yield newHeader({ id, createdAt, title: title || undefined });
  const lastOfRun = new Map(entries.map((entry) => [entry.runId, entry]));
  const begun = new Set<string>();
  for (const entry of entries) {
    const run = entry.runId === undefined ? undefined : runs.get(entry.runId);
    if (run && !begun.has(run.start.id)) {
      begun.add(run.start.id);
      yield { ...run.start, requestId: undefined };
    }
    yield entry;
    if (run?.end && lastOfRun.get(entry.runId) === entry) yield run.end;
  }
  for (const [entryId, label] of session.labels) yield { type: "label", timestamp, entryId, label };
  yield { type: "leaf", timestamp, leafId: session.path.at(-1)?.id ?? null };
}

export const exporter: Exporter = {
  extension: "jsonl",
  mediaType: "application/x-ndjson",
  *write(session) {
    for (const record of recordsOf(session)) yield `${JSON.stringify(record)}\n`;
  },
};
