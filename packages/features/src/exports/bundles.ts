import type { BundleContents } from "@coppice/formats/bundle";
import { bundledRecord, LIMITS, mapParts, refuseOver, requestPacker, writeBundle } from "@coppice/formats/bundle";
import type { CheckpointStore, Machine } from "@coppice/machine";
import type { AgentEvent } from "@coppice/protocol";
import { type OpenSession, readWholeJournal, type Sessions } from "@coppice/runs";
import { type LogRecord, newHeader, type SessionHeader, SessionState } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Store } from "@coppice/store";
import type { Disclosure } from "../disclosure/disclosure.ts";
import type { Disclosures } from "../disclosure/disclosures.ts";
import { EventMask } from "../disclosure/event-mask.ts";
import { refuseUnlessWhole } from "../disclosure/whole-session.ts";
import { BundledFiles } from "./bundled-files.ts";

export interface BundleParts {
  store: Store;
  sessions: Sessions;
  machine: Machine;
  states: CheckpointStore;
  disclosures: Disclosures;
}

/** A link's reader gets only what the link shows, and no workspace is opened for them. */
export type Recipient = "owner" | "reader";

interface Bundle {
  title: string;
  /** Sentences on what it lacks or masks. */
  leftOut: string[];
  bytes: AsyncIterable<Uint8Array>;
}

/** A log as it was at one moment. */
interface Log {
  records: LogRecord[];
  state: SessionState;
}

/** Whether a record describes only the user's own folder, and not any step of the session. */
function isOfFolderAlone(record: LogRecord): boolean {
  return record.type === "restore" || record.type === "restore_end" || (record.type === "checkpoint" && !!record.later);
}

/** The record that makes `present` the files which a workspace is filled with. */
function presentRecord({ files, leafId, digest }: SessionState, present: string): LogRecord {
  const times = [files.seen?.at, ...files.uploads.map(({ timestamp }) => Date.parse(timestamp))];
  const takenAt = times.reduce<number>((latest, time) => Math.max(latest, time || 0), 0) + 1;
  const entryId = files.standsAt === undefined ? leafId : files.standsAt;
  return { type: "checkpoint", timestamp: digest.updatedAt, entryId, later: true, state: present, takenAt };
}

/** Packs a session with its sub-agents. The bytes can be read until `use` has ended. */
export async function packBundle<Result>(
  parts: BundleParts,
  sessionId: string,
  recipient: Recipient,
  use: (bundle: Bundle) => Promise<Result>,
): Promise<Result> {
  const { sessions, states } = parts;
  const held = states.hold();
  try {
    const { title, ...contents } = await sessions.use(sessionId, (session) =>
      contentsOf(parts, session, recipient, held),
    );
    return await use({ title, leftOut: contents.leftOut, bytes: writeBundle(contents) });
  } finally {
    states.release(held);
  }
}

async function contentsOf(
  parts: BundleParts,
  session: OpenSession,
  recipient: Recipient,
  held: Set<string>,
): Promise<BundleContents & { title: string }> {
  const { store, machine, states, disclosures } = parts;
  const { header } = session.state;
  refuseUnlessWhole(session.state);
  const workspace = recipient === "owner" && !header.partOf ? await machine.find(header) : undefined;
  const snapshots = (await session.activeRuns()).length ? undefined : workspace?.snapshots();
  const onDisk = (await snapshots?.take())?.state;
  if (onDisk) held.add(onDisk);
  snapshots?.close();

  const hidesFolder = recipient === "reader" && header.workspace !== undefined;
  const root = await logOf(store, header, hidesFolder);
  const logs = [root];
  const { sessions: children } = await store.list({ partOf: header.id, owner: header.owner, limit: LIMITS.sessions });
  refuseOver(LIMITS.sessions, children.length + 1, "sessions");
  for (const { id } of children) logs.push(await logOf(store, (await store.read(id)).state.header, hidesFolder));
  const { files: history, leafId } = root.state;
  const present = onDisk ?? (header.partOf ? history.at(leafId)?.state : undefined);
  if (present) root.records.push(presentRecord(root.state, present));

  const disclosure = await disclosures.create(header, workspace);
  for (const { state } of [session, ...logs.slice(1)]) await disclosure.learn(state);
  const latest = present ?? session.state.files.seen?.state;
  const files = new BundledFiles(states, disclosure.files, latest && (await states.has(latest)) ? latest : undefined);
  const sessions: BundleContents["sessions"] = [];
  for (const log of logs) sessions.push(await partsOf(store, log, disclosure, files));
  const leftOut = files.notes.map(disclosure.text);
  if (session.state.warnings.length) leftOut.push("Damaged lines of the session's log were left out");
  return { title: disclosure.titleOf(root.state), sessions, objects: files.objects, leftOut };
}

async function logOf(store: Store, header: SessionHeader, hidesFolder: boolean): Promise<Log> {
  const log: Log = { records: [], state: new SessionState(header) };
  for await (const slice of inSlices((await store.readAfter(header.id, 0)).records)) {
    for (const record of slice.flatMap((each) => bundledRecord(each) ?? [])) {
      if (hidesFolder && isOfFolderAlone(record)) continue;
      log.records.push(record);
      log.state.apply(record);
    }
  }
  return log;
}

async function partsOf(
  store: Store,
  { records, state }: Log,
  disclosure: Disclosure,
  files: BundledFiles,
): Promise<BundleContents["sessions"][number]> {
  const { id, createdAt, subagent } = state.header;
  const title = disclosure.titleOf(state) || undefined;
  const lines: object[] = [newHeader({ id, createdAt, title, subagent })];
  for (const record of records) lines.push(...[(await files.record(record)) ?? []].flat());
  const withNewStates = <Value>(value: Value): Value =>
    mapParts(value, String, (part) => {
      if (typeof part.url !== "string") return part;
      return { ...part, url: part.url.replace(/\?at=(\w+)$/, (_, old) => `?at=${files.newStates.get(old) ?? ""}`) };
    });
  return {
    async *log() {
      for await (const slice of inSlices(lines)) yield withNewStates(disclosure.of(slice));
    },
    async *events() {
      for (const [runId, { end }] of state.runs) {
        const events = (await readWholeJournal(store, id, runId, { deltas: true })) ?? [];
        // A run that is going on has written more since its log was read.
        const isLater = (event: AgentEvent): boolean => "entryId" in event && !state.entriesById.has(event.entryId);
        const cut = end ? -1 : events.findIndex(isLater);
        yield withNewStates(new EventMask().batch(cut < 0 ? events : events.slice(0, cut), disclosure));
      }
    },
    async *requests() {
      const pack = requestPacker();
      for (const runId of state.runs.keys())
        for (const request of await store.readRequests(id, runId)) yield [disclosure.of(pack(runId, request))];
    },
  };
}
