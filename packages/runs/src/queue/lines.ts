import type { Duplex } from "node:stream";

/** Private connections between servers, for what only one of them can do, since it has the state in memory. */
export interface Lines {
  /** Takes the calls that other servers make under this name. Gives the way to stop. */
  answer(name: string, take: (line: Duplex) => void): () => void;
  /** Waits until another server answers under this name. A line ends when either side ends it, dies or freezes. */
  call(name: string, signal: AbortSignal): Promise<Duplex>;
}
