import { CoppiceError } from "@coppice/protocol";
import {
  FORMAT_VERSION,
  inSlices,
  type LogRecord,
  newRecords,
  type SessionDigest,
  type SoundConversation,
} from "@coppice/store";
import { newSessionId } from "../ids.ts";
import type { Services } from "../services.ts";

const RECORDS_PER_APPEND = 2000;

interface Written {
  digest: SessionDigest;
  entryCount: number;
}

function leafAt(leafId: string | null): LogRecord {
  return { type: "leaf", timestamp: new Date().toISOString(), leafId };
}

/** The header has no folder and no permissions, and its key keeps the session from becoming the current one. */
export async function createSession({ store }: Services, key: string, source: SoundConversation): Promise<Written> {
  const id = newSessionId();
  const { records, entryCount, leafId } = await newRecords(source, id);
  records.push(leafAt(leafId));
  const { createdAt, title } = source;
  const digest = await store.create({ type: "session", version: FORMAT_VERSION, id, createdAt, title, key }, records);
  return { digest, entryCount };
}

export function addToSession({ cache, activity }: Services, id: string, source: SoundConversation): Promise<Written> {
  return cache.use(id, (session) =>
    session.exclusively(async () => {
      const { state } = session;
      const { records, entryCount, leafId } = await newRecords(source, id, state);
      if (!entryCount) return { digest: state.digest, entryCount };
      if (activity.runsIn(id).length) {
        throw new CoppiceError(
          "session_busy",
          "A run is going on in its session, so its new entries were not added. Import it again once that has ended.",
        );
      }
      // Entries move the leaf, so each write puts it back: an import that is cut short leaves it where it was.
      // The last write moves it, since importing again would find nothing left to do.
      for await (const slice of inSlices(records, RECORDS_PER_APPEND))
        await session.append(...slice, leafAt(slice.at(-1) === records.at(-1) ? leafId : state.leafId));
      return { digest: state.digest, entryCount };
    }),
  );
}
