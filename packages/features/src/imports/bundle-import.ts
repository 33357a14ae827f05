import type { BundleReader } from "@coppice/formats/bundle";
import {
  Adoption,
  damaged,
  isoTime,
  LIMITS,
  MemoryBudget,
  RequestUnpacker,
  refuseIfTooDeep,
  refuseOver,
} from "@coppice/formats/bundle";
import type { CheckpointStore, Machine } from "@coppice/machine";
import type { AgentEvent, ImportReport, SentRequest } from "@coppice/protocol";
import { previewOf, toolCallsOf } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import { type LogRecord, newHeader, newSessionId, now, SessionHeader, titleOf } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Hold, JournalWriter, Store } from "@coppice/store";
import { BroughtFiles } from "./brought-files.ts";

const TITLE_LENGTH = 200;
const CHARACTERS_PER_APPEND = 2 ** 18;
/** The sessions whose import has begun and not ended. */
const UNFINISHED = "unfinished-imports";

export interface ImportParts {
  store: Store;
  queue: RunQueue;
  sessions: Sessions;
  machine: Machine;
  states: CheckpointStore;
  /** Frees what no session refers to. */
  cleanUp(): Promise<unknown>;
}

interface Log {
  header: SessionHeader;
  records: LogRecord[];
  runIds: Set<string>;
}

function delegates(record: LogRecord): boolean {
  return record.type === "message" && toolCallsOf(record.message).some(({ name }) => name === "delegate");
}

/** Brings in one bundle, whole or not at all. Everything is read and checked before a session is made. */
export class BundleImport {
  readonly #id = newSessionId();
  readonly #files: BroughtFiles;
  readonly #logs: Log[] = [];

  constructor(
    private readonly parts: ImportParts,
    private readonly bundle: BundleReader,
    /**
     * The header fields that come from this server, not from the bundle. With a `key`, the session is made only once.
     */
    private readonly own: Pick<SessionHeader, "key" | "owner" | "machine">,
    private readonly hold?: Hold,
  ) {
    this.#files = new BroughtFiles(bundle);
  }

  async run(): Promise<ImportReport> {
    const { store, queue, states, cleanUp } = this.parts;
    const adoption = await this.#check();
    const earlier = await this.#findEarlier();
    const report = (id: string, title: string, entries: number): ImportReport => ({
      format: "bundle",
      sessions: [{ id, title, entries }],
      warnings: [...this.bundle.manifest.leftOut, ...adoption.tally.warnings],
      counts: { imported: earlier ? 0 : 1, unchanged: earlier ? 1 : 0, skipped: 0, failed: 0 },
    });
    if (earlier) return report(earlier.id, earlier.title, 0);

    const held = states.hold();
    try {
      await this.#files.store(states, held).then(() => this.#write(adoption));
    } catch (error) {
      // If the lock was lost, the import begins again, and removes what is left of this one.
      await this.hold?.confirm();
      await this.#remove(this.#id).catch(() => undefined);
      held.clear();
      await cleanUp().catch(() => undefined);
      throw error;
    } finally {
      states.release(held);
    }
    queue.publish({ type: "session_changed", sessionId: this.#id });
    const { digest, entries } = (await store.read(this.#id)).state;
    return report(this.#id, titleOf(digest), entries.length);
  }

  async #check(): Promise<Adoption> {
    const budget = new MemoryBudget();
    const sources: { header: SessionHeader; lines: unknown[] }[] = [];
    for (let index = 0; index < this.bundle.manifest.sessions; index++) {
      const lines: unknown[] = [];
      for await (const line of this.bundle.lines(index, "log", budget)) lines.push(line);
      const header = SessionHeader.safeParse(lines.shift()).data;
      if (!header || (index > 0 && !header.subagent)) throw damaged("a session's header cannot be read");
      sources.push({ header, lines });
    }
    const folder = this.parts.machine.folderOf({ id: this.#id, machine: this.own.machine });
    const adoption = new Adoption(
      sources.map(({ header }) => header.id),
      this.#id,
      folder,
    );
    const unpacker = new RequestUnpacker();
    let runCount = 0;
    for (const [index, source] of sources.entries()) {
      const log: Log = { header: this.#headerOf(source.header, adoption), records: [], runIds: new Set() };
      this.#logs.push(log);
      for await (const slice of inSlices(source.lines.splice(0))) {
        for (const record of slice.flatMap((line) => adoption.record(line, log.header.id) ?? [])) {
          await this.#files.check(record);
          log.records.push(record);
          if (record.type !== "run") continue;
          log.runIds.add(record.id);
          refuseOver(LIMITS.runs, ++runCount, "runs");
        }
      }
      for await (const _ of this.#events(index, log, adoption));
      for await (const _ of this.#requests(index, log, adoption, unpacker));
    }
    return adoption;
  }

  #headerOf({ id: sourceId, createdAt, title, subagent }: SessionHeader, adoption: Adoption): SessionHeader {
    const [id, rootId] = [adoption.sessionId(sourceId), this.#id];
    const header = newHeader({
      id,
      createdAt: isoTime(createdAt) || now(),
      title: previewOf(title ?? "", TITLE_LENGTH) || undefined,
    });
    if (id === rootId || !subagent) return { ...header, ...this.own };
    const delegation = { ...subagent, sessionId: rootId, runId: adoption.runId(subagent.runId, rootId) };
    return { ...header, ...this.own, key: undefined, partOf: rootId, workspaceOf: rootId, subagent: delegation };
  }

  /** Run by run, each in order. */
  async *#events(index: number, { header, runIds }: Log, adoption: Adoption): AsyncGenerator<AgentEvent> {
    const unread = new Set(runIds);
    let last: AgentEvent | undefined;
    for await (const line of this.bundle.lines(index, "events")) {
      const event = adoption.event(line, header.id);
      const follows = event.runId === last?.runId ? event.seq > last.seq : unread.delete(event.runId);
      if (!follows) throw damaged("an event is out of order, or of no run");
      last = event;
      yield event;
    }
  }

  async *#requests(
    index: number,
    { header, runIds }: Log,
    adoption: Adoption,
    unpacker: RequestUnpacker,
  ): AsyncGenerator<[runId: string, request: SentRequest]> {
    for await (const line of this.bundle.lines(index, "requests")) {
      refuseIfTooDeep(line);
      const { runId: sourceId, request } = unpacker.take(line);
      const runId = adoption.runId(sourceId, header.id);
      if (!runIds.has(runId)) throw damaged("a request is of no run");
      yield [runId, request];
    }
  }

  async #findEarlier(): Promise<{ id: string; title: string } | undefined> {
    const { store } = this.parts;
    const { key, owner } = this.own;
    const [earlier] = key ? (await store.list({ key, owner, limit: 1 })).sessions : [];
    if (!earlier) return undefined;
    if (!(await store.documents.get(UNFINISHED, earlier.id))) return { id: earlier.id, title: titleOf(earlier) };
    await this.#remove(earlier.id);
    return undefined;
  }

  async #write(adoption: Adoption): Promise<void> {
    const { store } = this.parts;
    const unpacker = new RequestUnpacker();
    await store.documents.put(UNFINISHED, this.#id, {}, this.hold);
    // Skip the sub-agents unless the main log calls `delegate`, since deleting the session could not find them.
    const logs = this.#logs[0]?.records.some(delegates) ? this.#logs : this.#logs.slice(0, 1);
    for (const [index, log] of logs.entries()) {
      const { id } = await store.create(log.header, log.records, this.hold);
      await writeJournals(store, id, this.#events(index, log, adoption));
      for await (const [runId, request] of this.#requests(index, log, adoption, unpacker))
        await store.saveRequest(id, runId, request);
    }
    await store.documents.delete(UNFINISHED, this.#id, this.hold);
  }

  async #remove(id: string): Promise<void> {
    const { store, sessions } = this.parts;
    for (const child of (await store.list({ partOf: id, owner: this.own.owner, limit: Infinity })).sessions)
      await store.delete(child.id, this.hold);
    if (await store.has(id)) await sessions.use(id, (session) => sessions.delete(session, this.hold));
    await store.documents.delete(UNFINISHED, id, this.hold);
  }
}

async function writeJournals(store: Store, sessionId: string, events: AsyncIterable<AgentEvent>): Promise<void> {
  let open: { runId: string; journal: JournalWriter } | undefined;
  let [lines, characters]: [string[], number] = [[], 0];
  const flush = async (): Promise<void> => {
    if (lines.length) await open?.journal.append(lines);
    [lines, characters] = [[], 0];
  };
  try {
    for await (const event of events) {
      const { runId } = event;
      if (runId !== open?.runId || characters > CHARACTERS_PER_APPEND) await flush();
      if (runId !== open?.runId) {
        await open?.journal.close();
        open = { runId, journal: await store.writeJournal(sessionId, runId) };
      }
      lines.push(JSON.stringify(event));
      characters += lines.at(-1)?.length ?? 0;
    }
    await flush();
  } finally {
    await open?.journal.close();
  }
}
