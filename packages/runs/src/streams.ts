import { once, setMaxListeners } from "node:events";
import type { Notice } from "@coppice/protocol";
import { PART_MARK, sessionIdOfRun } from "@coppice/protocol";
import type { JournalReader, Store } from "@coppice/store";
import type { RunQueue } from "./queue/queue.ts";
import { whenOver } from "./queue/queue.ts";
import { readClosingEvents } from "./sessions/journal.ts";
import type { Sessions } from "./sessions/sessions.ts";
import type { EventLine } from "./worker/live-journal.ts";
import { lineOf } from "./worker/live-journal.ts";
import type { Worker } from "./worker/worker.ts";

export interface Frame {
  json: string;
  seq?: number;
}

/** Where a stream goes. `send` resolves when the reader can take more, and `signal` aborts when it has left. */
export interface Sink {
  signal: AbortSignal;
  /** Says that frames will follow. A stream that ends without this or `send` had nothing left. */
  open(): void;
  send(frames: readonly Frame[]): Promise<void>;
}

/** Sends events to readers, wherever the run is executed. */
export class Streams {
  readonly #closing = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly worker: Pick<Worker, "journalOf">,
  ) {
    setMaxListeners(0, this.#closing.signal);
  }

  /**
   * A run's events after `after`, to its end, in batches at the reader's own pace. A reader that keeps up with a run in
   * this process is served from memory, and any other from the journal, so nothing is ever buffered for it.
   */
  async *follow(runId: string, after: number, { signal, open }: Sink): AsyncGenerator<EventLine[], void, undefined> {
    const { store, queue, sessions } = this;
    const sessionId = sessionIdOfRun(runId);
    let live = this.worker.journalOf(runId);
    const isGoingOn = live !== undefined || (await sessions.useRun(runId, (_, run) => !run.end));
    if (isGoingOn) open();
    // The run outlives this server, and the reader goes on through another.
    const closing = queue.isShared && isGoingOn ? this.#closing.signal : undefined;
    const reader = { seq: after };
    let journal: JournalReader | undefined;
    let [isOver, hasNews, hasSeenEnd] = [false, false, false];
    let wake = (): void => undefined;
    const onAbort = (): void => wake();

    const fromJournal = async (): Promise<EventLine[]> => {
      journal ??= await store.readJournal(sessionId, runId, { deltas: true });
      for (let events = await journal?.next(); events; events = await journal?.next()) {
        hasSeenEnd ||= events.at(-1)?.type === "run_done";
        const unseen = events.filter((event) => event.seq > reader.seq);
        if (unseen.length) return unseen.map(lineOf);
      }
      return [];
    };

    const stopWatching = queue.watch(runId, (hasEnded) => {
      [isOver, hasNews] = [hasEnded, true];
      wake();
    });
    live?.readers.add(reader);
    for (const each of [signal, closing]) each?.addEventListener("abort", onAbort);
    try {
      while (!signal.aborted) {
        const wasOver = isOver;
        hasNews = false;
        if (!live || live.isLeft) {
          live = this.worker.journalOf(runId);
          live?.readers.add(reader);
        }
        // If its worker has died meanwhile, this ends the run and its journal.
        if (wasOver && isGoingOn && !live) await sessions.useRun(runId, () => undefined);
        const lines = live?.since(reader.seq) ?? (await fromJournal());
        const last = lines.at(-1);
        if (last?.type === "run_done") {
          // Whoever sees the end may start the next run at once.
          await whenOver(queue, runId);
          yield lines;
          return;
        }
        if (last) {
          reader.seq = last.seq;
          yield lines;
          if (closing?.aborted && !isOver) return;
        } else if (wasOver) {
          break;
        } else if (closing?.aborted) {
          return;
        } else if (!hasNews && !signal.aborted) {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      }
      if (hasSeenEnd || signal.aborted) return;
      const missing = await sessions.useRun(runId, (_, run) => readClosingEvents(store, sessionId, run));
      const unseen = missing.filter((event) => event.seq > reader.seq);
      if (unseen.length) yield unseen.map(lineOf);
    } finally {
      stopWatching();
      live?.readers.delete(reader);
      for (const each of [signal, closing]) each?.removeEventListener("abort", onAbort);
      await journal?.close();
    }
  }

  /** Notices about the sessions that the reader `sees`, and the runs of one, until they leave or the server stops. */
  async watch(
    sessionId: string | undefined,
    after: ReadonlyMap<string, number>,
    sink: Sink,
    sees: (sessionId: string) => Promise<boolean>,
  ): Promise<void> {
    const relays = new Map<string, Promise<void>>();
    const send = async (runId: string, others: [string, Promise<void>][]): Promise<void> => {
      if (!(await sees(sessionIdOfRun(runId)))) return;
      const active = new Set((await this.queue.active(sessionIdOfRun(runId))).map((run) => run.runId));
      // A run's entries hang from those of the runs before it, so a slow reader gets those first.
      await Promise.all(others.flatMap(([id, done]) => (active.has(id) ? [] : done)));
      for await (const lines of this.follow(runId, after.get(runId) ?? 0, sink)) await sink.send(lines);
    };
    const relay = (runId: string): void => {
      if (relays.has(runId)) return;
      const done = send(runId, [...relays])
        // Nothing to report: the reader has left, or the session was deleted, which a separate notice announces.
        .catch(() => undefined)
        .finally(() => relays.delete(runId));
      relays.set(runId, done);
    };
    const relayActive = async (): Promise<void> => {
      for (const run of sessionId ? await this.queue.active(sessionId) : [])
        if (run.status !== "starting") relay(run.runId);
    };
    const notices = new NoticeSender(sink);
    const unsubscribe = this.queue.subscribe((news) => {
      // Trials and sub-agents are in no list, and thousands may come and go.
      if ("sessionId" in news && news.sessionId !== sessionId && news.sessionId.includes(PART_MARK)) return;
      if (news.type === "access_ended") return;
      if (news.type === "ready") relayActive().catch(() => undefined);
      if (!("sessionId" in news)) notices.add(news);
      else if (news.type !== "run_started")
        sees(news.sessionId).then(
          (does) => does && notices.add(news),
          () => undefined,
        );
      else if (news.sessionId === sessionId) relay(news.runId);
    });
    notices.add({ type: "ready" });
    for (const runId of after.keys()) relay(runId);
    await relayActive()
      .then(() => whenEither(sink.signal, this.#closing.signal))
      .finally(unsubscribe);
    await Promise.all(relays.values());
  }

  /** Ends the streams that would go on for ever. */
  close(): void {
    this.#closing.abort();
  }
}

async function whenEither(first: AbortSignal, second: AbortSignal): Promise<void> {
  if (first.aborted || second.aborted) return;
  await once(second, "abort", { signal: first }).catch(() => undefined);
}

/** While its reader is slow, equal notices merge, so there are never more than two for a session. */
class NoticeSender {
  readonly #unsent = new Set<string>();
  #isSending = false;

  constructor(private readonly sink: Sink) {}

  add(notice: Notice): void {
    this.#unsent.add(JSON.stringify(notice));
    if (!this.#isSending) this.#sendAll().catch(() => undefined);
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    while (this.#unsent.size) {
      const frames = [...this.#unsent].map((json) => ({ json }));
      this.#unsent.clear();
      await this.sink.send(frames);
    }
    this.#isSending = false;
  }
}
