import type { Exported, ExportedRun } from "@coppice/formats";
import { bundledRecord } from "@coppice/formats/bundle";
import type { Machine } from "@coppice/machine";
import type { RunReports, Sessions } from "@coppice/runs";
import type { RunRecord, SessionState } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import type { Disclosures } from "../disclosure/disclosures.ts";
import { maskedTitle } from "../disclosure/title.ts";
import type { Recipient } from "./bundles.ts";

export interface ExportedParts {
  store: Store;
  sessions: Sessions;
  machine: Machine;
  secrets: Secrets;
  reports: RunReports;
  disclosures: Disclosures;
}

interface Wanted {
  leafId?: string;
  recipient: Recipient;
  /** With findings and sub-agents. */
  withDetails: boolean;
}

interface Masking {
  title: string;
  mask<Value>(value: Value): Value;
}

/** `above` holds the entries of the parent session, if this is a sub-agent's. */
async function maskingFor(
  parts: ExportedParts,
  state: SessionState,
  recipient: Recipient,
  above: SessionState["entries"],
): Promise<Masking> {
  if (recipient === "reader") {
    const disclosure = await parts.disclosures.of(state);
    return { title: disclosure.titleOf(state), mask: (value) => disclosure.of(value) };
  }
  const redactor = await parts.secrets.ofEntries(await parts.machine.find(state.header), above.concat(state.entries));
  return { title: maskedTitle(state, (text) => redactor.redact(text)), mask: (value) => redactor.redactAll(value) };
}

/** Masked before it is written, since a format's escapes could hide a key from the search. */
export function exportedOf(
  parts: ExportedParts,
  sessionId: string,
  wanted: Wanted,
  above: SessionState["entries"] = [],
): Promise<Exported> {
  const { recipient, withDetails } = wanted;
  return parts.sessions.use(sessionId, async (session) => {
    const [{ state }, leafId] = [session, session.parentFor(wanted.leafId)];
    const { id, createdAt, updatedAt, owner } = state.digest;
    const [written, onPath] = [[...state.entries], new Set(state.pathTo(leafId).map((entry) => entry.id))];
    const known = [...state.runs.values()].map(({ start, end, usage }) => ({ start, end, usage }));
    const { title, mask } = await maskingFor(parts, state, recipient, above);
    const entries: Exported["entries"] = [];
    for await (const slice of inSlices(written)) entries.push(...mask(slice));
    const runs = new Map<string, ExportedRun>();
    for (const run of known) {
      const start = recipient === "reader" ? (bundledRecord(run.start) as RunRecord) : run.start;
      // In a log that was damaged or copied, a run's id may not lead to this session.
      const findings = withDetails ? await parts.reports.findingsOf(session, session.run(start.id)) : [];
      runs.set(start.id, mask({ ...run, start, findings }));
    }
    const subagents = new Map<string, Exported>();
    const children =
      withDetails && !state.header.subagent && !state.experiment
        ? await parts.store.list({ partOf: id, owner, limit: Infinity })
        : undefined;
    for (const child of children?.sessions ?? [])
      subagents.set(child.id, await exportedOf(parts, child.id, { recipient, withDetails }, written));
    const { grading, usage } = state;
    const { labels, ...rest } = mask({
      labels: [...state.labels],
      grading,
      systemPrompt: state.runAt(leafId)?.start.settings.systemPrompt,
    });
    const path = entries.filter((entry) => onPath.has(entry.id));
    return { ...rest, id, title, createdAt, updatedAt, usage, entries, path, runs, subagents, labels: new Map(labels) };
  });
}
