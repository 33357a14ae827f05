import { CoppiceError, sessionIdOfRun } from "@coppice/protocol";
import type { RunState, SessionStore } from "@coppice/store";
import { recoverRuns } from "../runs/recovery.ts";
import { noSuchRun, OpenSession } from "./open-session.ts";

const MOST_IDLE_SESSIONS = 16;
/** In all of them together. The two that were used last stay whatever their size. */
const MOST_IDLE_ENTRIES = 150_000;
const LEAST_IDLE_SESSIONS = 2;

interface Slot {
  session: Promise<OpenSession>;
  users: number;
}

/** Holds one `OpenSession` for each session in use, and for the few that were used last. */
export class SessionCache {
  readonly #slots = new Map<string, Slot>();
  /** Oldest first. */
  readonly #idle = new Map<string, OpenSession>();

  constructor(
    private readonly store: SessionStore,
    /** Removes the folders that a crash left of a session's forks. */
    private readonly removeCopies: (sessionId: string) => Promise<void>,
    private readonly afterClosing: () => void,
  ) {}

  isOpen(sessionId: string): boolean {
    return this.#slots.has(sessionId);
  }

  /** The session stays in memory until `work` has ended, and must not be used after that. */
  async use<Result>(sessionId: string, work: (session: OpenSession) => Result | Promise<Result>): Promise<Result> {
    const slot = this.#slots.get(sessionId) ?? { session: this.#open(sessionId), users: 0 };
    this.#slots.set(sessionId, slot);
    this.#idle.delete(sessionId);
    slot.users++;
    let session: OpenSession | undefined;
    try {
      session = await slot.session;
      session.refuseIfDeleted();
      return await work(session);
    } finally {
      if (--slot.users === 0) this.#release(sessionId, session);
    }
  }

  async useRun<Result>(
    runId: string,
    work: (session: OpenSession, run: RunState) => Result | Promise<Result>,
  ): Promise<Result> {
    let hasSession = false;
    try {
      return await this.use(sessionIdOfRun(runId), (session) => {
        hasSession = true;
        return work(session, session.run(runId));
      });
    } catch (error) {
      throw !hasSession && error instanceof CoppiceError && error.code === "not_found" ? noSuchRun(runId) : error;
    }
  }

  /** A last try at what could not be written. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#slots.values()].map(async ({ session }) => (await session).writeOwed()));
  }

  /** A session with a run under way is in use, so any unfinished run that is found here died with its process. */
  async #open(sessionId: string): Promise<OpenSession> {
    const session = new OpenSession(await this.store.read(sessionId), this.store);
    await recoverRuns(session, this.store);
    await this.removeCopies(session.id).catch(() => undefined);
    return session;
  }

  #release(sessionId: string, session: OpenSession | undefined): void {
    if (session && !session.isDeleted) this.#idle.set(sessionId, session);
    else this.#slots.delete(sessionId);
    for (const [id, { owes }] of this.#idle) {
      if (!this.#holdsTooMuch()) break;
      if (owes) continue;
      this.#idle.delete(id);
      this.#slots.delete(id);
      this.afterClosing();
    }
  }

  #holdsTooMuch(): boolean {
    const { size } = this.#idle;
    const entries = [...this.#idle.values()].reduce((sum, { state }) => sum + state.entries.length, 0);
    return size > MOST_IDLE_SESSIONS || (size > LEAST_IDLE_SESSIONS && entries > MOST_IDLE_ENTRIES);
  }
}
