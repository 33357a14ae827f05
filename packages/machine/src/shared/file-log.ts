import type { StoredFile } from "../checkpoints/restore/goal.ts";

/** A sighting: the workspace's state at one moment. */
export interface Seen {
  state: string;
  /** When, in ms. No two sightings have the same time. */
  at: number;
  /** How many uploads had reached it. */
  uploadCount: number;
}

/** What a session's log says of its workspace. */
export interface FileLog {
  readonly seen?: Seen;
  readonly uploads: readonly { path: string; copy?: StoredFile }[];
  /** Takes in what other servers have said that they added. */
  refresh(): Promise<void>;
  /** A later sighting than the log's, such as that of a sub-agent at work. It costs a read. */
  findLater(): Promise<Seen | undefined>;
  /** Whether a command may have made a repository. No state shows that. */
  mayHaveGit(): boolean;
}

/** Unless `mustRead` is set, a log that is already open on this server is not read again. */
export type UseLog = <Result>(
  sessionId: string,
  work: (log: FileLog) => Promise<Result>,
  mustRead?: boolean,
) => Promise<Result>;
