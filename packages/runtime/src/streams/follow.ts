import { sessionIdOfRun } from "@coppice/protocol";
import type { JournalReader } from "@coppice/store";
import { readClosingEvents } from "../runs/journal.ts";
import { type EventLine, lineOf, type Reader } from "../runs/live-run.ts";
import type { Services } from "../services.ts";

/**
 * A run's events after `after`, in batches, at the reader's own pace. A reader that keeps up is served from memory,
 * and one that falls behind from the journal, so nothing is ever buffered for it.
 */
export async function* followRun(
  { store, cache, activity }: Services,
  runId: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<EventLine[], void, undefined> {
  const sessionId = sessionIdOfRun(runId);
  const live = activity.run(runId);
  // Opening the session first lets a run that died be finished before its journal is read.
  if (!live) await cache.useRun(runId, () => undefined);
  const reader: Reader = { seq: after, wake: () => undefined };
  const wake = (): void => reader.wake();
  let journal: JournalReader | undefined;
  let hasSeenEnd = false;

  const fromJournal = async (): Promise<EventLine[]> => {
    journal ??= await store.readJournal(sessionId, runId, { deltas: true });
    for (let events = await journal?.next(); events; events = await journal?.next()) {
      hasSeenEnd ||= events.at(-1)?.type === "run_done";
      const unseen = events.filter((event) => event.seq > reader.seq);
      if (unseen.length) return unseen.map(lineOf);
    }
    return [];
  };

  live?.readers.add(reader);
  signal.addEventListener("abort", wake);
  try {
    while (!signal.aborted) {
      const wasOver = live?.isOver ?? true;
      const lines = live?.since(reader.seq) ?? (await fromJournal());
      const last = lines.at(-1);
      if (last?.type === "run_done") {
        // Whoever sees the end may start the next run at once.
        await live?.ended;
        yield lines;
        return;
      }
      if (last) {
        reader.seq = last.seq;
        yield lines;
      } else if (wasOver) {
        break;
      } else if (!live?.isOver && !signal.aborted) {
        await new Promise<void>((resolve) => {
          reader.wake = resolve;
        });
      }
    }
    if (hasSeenEnd || signal.aborted) return;
    const closing = await cache.useRun(runId, (_, run) => readClosingEvents(store, sessionId, run));
    const unseen = closing.filter((event) => event.seq > reader.seq);
    if (unseen.length) yield unseen.map(lineOf);
  } finally {
    live?.readers.delete(reader);
    signal.removeEventListener("abort", wake);
    await journal?.close();
  }
}
