import type { SessionEntry, UserMessage } from "@coppice/protocol";
import type { MemoryAccess } from "@coppice/tools";
import type { Job } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";

/** What runs need of memory. */
export interface RunMemory {
  /** The prompt, with the memories that bear on it and that `path` does not show yet. */
  withRecalled(session: OpenSession, job: Job, prompt: UserMessage, path: SessionEntry[]): Promise<UserMessage>;
  /** For the tools. With no job, they are run by hand or in a replay. */
  accessFor(session: Pick<OpenSession, "state">, job?: Job): MemoryAccess;
  /** Applies the memory changes that forks left pending on the path to an entry, each only once. */
  keepPicked(session: OpenSession, entryId: string | null): Promise<void>;
}
