import { setTimeout as sleep } from "node:timers/promises";
import type { RunQueue } from "@coppice/runs";
import type { Store } from "@coppice/store";

/** The documents that name the experiments which have no end. A starting server looks there, and opens no other. */
export const UNFINISHED_EXPERIMENTS = "unfinished-experiments";

const LOOK_MS = 1000;

/** With several servers this keeps looking, since one may die with an experiment that no other has heard of. */
export async function resumeUnfinished(
  store: Store,
  queue: RunQueue,
  resume: (id: string) => Promise<void>,
): Promise<void> {
  const look = async (): Promise<void> => {
    for (const id of await store.documents.ids(UNFINISHED_EXPERIMENTS))
      await resume(id).catch((error: unknown) => {
        if (!queue.isShared) throw error;
      });
  };
  if (!queue.isShared) return look();
  for (; ; await sleep(LOOK_MS, undefined, { ref: false })) await look().catch(() => undefined);
}
