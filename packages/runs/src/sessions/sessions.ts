import type { Machine } from "@coppice/machine";
import type { NewSessionRequest } from "@coppice/protocol";
import { CoppiceError, hasCode, messagesOf, sessionIdOfRun, toolCallsOf } from "@coppice/protocol";
import type { RunState } from "@coppice/session";
import { newHeader, newSessionId, now, partOf, stateOfExcerpt } from "@coppice/session";
import { type Hold, noSuchSession, type Store } from "@coppice/store";
import type { RunQueue } from "../queue/queue.ts";
import { noSuchRun, OpenSession } from "./open-session.ts";
import { type Place, Places } from "./places.ts";
import { endDeadRuns } from "./recovery.ts";

const MOST_IDLE_SESSIONS = 16;
/** A limit on all idle sessions together. The two most recently used stay in memory whatever their size. */
const MOST_IDLE_ENTRIES = 150_000;
const LEAST_IDLE_SESSIONS = 2;

interface Slot {
  session: Promise<OpenSession>;
  users: number;
  isOpen?: boolean;
  refreshing?: Promise<void>;
}

/** Makes and opens sessions. It holds one `OpenSession` for each that is in use, and for the few that were used last. */
export class Sessions {
  readonly #slots = new Map<string, Slot>();
  /** Oldest first. */
  readonly #idle = new Map<string, OpenSession>();
  readonly #places: Places;

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly machine: Machine,
  ) {
    queue.subscribe((news) => {
      if (news.type === "session_deleted" && this.#idle.delete(news.sessionId)) this.#slots.delete(news.sessionId);
    });
    this.#places = new Places(store, queue);
  }

  async create(
    { title, key, permissions, workspace: given, machine: wanted }: NewSessionRequest = {},
    owner?: string,
    hold?: Hold,
  ): Promise<string> {
    const machine = this.machine.nameFor?.(wanted);
    const getsUsual = owner === undefined && machine === this.machine.nameFor?.(undefined);
    const folder = given ?? (getsUsual ? this.machine.defaultFolder : undefined);
    const workspace = folder && (await this.machine.resolveFolder(folder, machine));
    const id = newSessionId();
    const header = newHeader({ id, createdAt: now(), title, workspace, machine, key, owner, permissions });
    await this.store.create(header, [], hold);
    this.queue.publish({ type: "session_changed", sessionId: id });
    return id;
  }

  /**
   * The session that a request means: the one named, a new one, or the current one, made on demand. A request that
   * names an entry is refused before a session is made for it.
   */
  async resolve(owner: string | undefined, sessionId: string | undefined, entryId?: string | null): Promise<string> {
    const make = (): Promise<string> => {
      if (typeof entryId !== "string") return this.create({}, owner);
      const message = `A new session has no entry "${entryId.slice(0, 100)}". Name its session in sessionId.`;
      throw new CoppiceError("not_found", message);
    };
    if (sessionId === undefined)
      return this.queue.exclusively(`current ${owner}`, async () => (await this.store.findCurrent(owner)) ?? make());
    return sessionId === "new" ? make() : sessionId;
  }

  /** Whose a session is, and what it is part of, without opening it. Undefined if there is none. */
  placeOf(sessionId: string): Promise<Place | undefined> {
    return this.#places.find(sessionId);
  }

  /** For an id that the router has not checked. Another user's session gets the same error as a missing one. */
  async refuseUnlessOf(owner: string | undefined, sessionId: string): Promise<void> {
    if ((await this.placeOf(sessionId))?.owner !== owner) throw noSuchSession(sessionId);
  }

  /** The session stays in memory until `work` has ended, and must not be used after that. */
  async use<Result>(
    sessionId: string,
    work: (session: OpenSession) => Result | Promise<Result>,
    { catchesUpItself = false } = {},
  ): Promise<Result> {
    const slot = this.#slots.get(sessionId) ?? { session: this.#open(sessionId), users: 0 };
    this.#slots.set(sessionId, slot);
    this.#idle.delete(sessionId);
    slot.users++;
    let session: OpenSession | undefined;
    try {
      session = await slot.session;
      slot.isOpen = true;
      session.refuseIfDeleted();
      if (catchesUpItself) return await work(session);
      // A refresh that is under way may have begun before a write that another server has just acknowledged.
      if (this.queue.isShared) await slot.refreshing;
      slot.refreshing ??= this.#refresh(session).finally(() => {
        slot.refreshing = undefined;
      });
      await slot.refreshing;
      return await work(session);
    } finally {
      if (--slot.users === 0) this.#release(sessionId, session);
    }
  }

  /**
   * Like `use`, for work that only reads, and that may be done twice. Until a long session is open, the work is tried
   * on its excerpt, which throws at whatever it lacks.
   */
  async look<Result>(sessionId: string, work: (session: OpenSession) => Result | Promise<Result>): Promise<Result> {
    const excerpt = this.#slots.get(sessionId)?.isOpen ? undefined : await this.store.readExcerpt?.(sessionId);
    if (!excerpt) return this.use(sessionId, work);
    try {
      return await work(new OpenSession({ state: stateOfExcerpt(excerpt), version: 0 }, partOf<Store>({}), this.queue));
    } catch {
      return this.use(sessionId, work);
    }
  }

  /** Like `use`, but a session that is in use already is not read again. */
  async useAsKnown<Result>(sessionId: string, work: (session: OpenSession) => Promise<Result>): Promise<Result> {
    const slot = this.#slots.get(sessionId);
    return slot?.users ? work(await slot.session) : this.use(sessionId, work);
  }

  /** Keeps a session that is in use open for work that outlasts that use. */
  async hold(session: OpenSession, work: () => Promise<void>): Promise<void> {
    const slot = this.#slots.get(session.id) ?? { users: 0 };
    slot.users++;
    await work().finally(() => --slot.users === 0 && this.#release(session.id, session));
  }

  async useRun<Result>(
    runId: string,
    work: (session: OpenSession, run: RunState) => Result | Promise<Result>,
    how: "use" | "look" = "use",
  ): Promise<Result> {
    let hasSession = false;
    try {
      return await this[how](sessionIdOfRun(runId), (session) => {
        hasSession = true;
        return work(session, session.run(runId));
      });
    } catch (error) {
      throw !hasSession && hasCode(error, "not_found") ? noSuchRun(runId) : error;
    }
  }

  /** Deletes a session with its workspace and its sub-agents. The caller has it to itself. */
  async delete(session: OpenSession, hold?: Hold): Promise<void> {
    const calls = messagesOf(session.state.entries).flatMap(toolCallsOf);
    if (calls.some(({ name }) => name === "delegate")) {
      const { sessions: children } = await this.store.list({ partOf: session.id, ofEveryone: true, limit: Infinity });
      for (const { id } of children) await this.use(id, (child) => child.delete(hold));
    }
    await hold?.confirm();
    await this.machine.discard(session.state.header);
    await session.delete(hold);
  }

  /** Makes a last attempt to write unsaved records, and saves excerpts for the next start. */
  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#slots.values()].map(async (slot) => {
        const session = await slot.session;
        await session.updateOrRetryLater();
        await session.saveExcerpt();
      }),
    );
  }

  async #open(sessionId: string): Promise<OpenSession> {
    const session = new OpenSession(await this.store.read(sessionId), this.store, this.queue);
    if (!(await session.activeRuns()).length)
      await this.machine.removeCopies(session.state.header).catch(() => undefined);
    void session.saveExcerpt();
    return session;
  }

  async #refresh(session: OpenSession): Promise<void> {
    // The disk may have room again, and what is shown now should outlast a crash.
    if (session.hasUnsaved) await session.updateOrRetryLater();
    // If its log is gone, a run in it must still be able to stop, and to tell its readers why it failed.
    await session.catchUp().catch(async (error: unknown) => {
      // Another server has deleted it. It must be forgotten here, since an import may bring its id back.
      if (this.queue.isShared && hasCode(error, "not_found")) session.isDeleted = true;
      if (!session.hasUnsaved && !(await session.activeRuns()).length) throw error;
    });
    // An import writes a run and its end in separate steps, and holds the session meanwhile.
    if (!session.isHeld) await endDeadRuns(session, this.store);
  }

  #release(sessionId: string, session: OpenSession | undefined): void {
    if (session && !session.isDeleted) this.#idle.set(sessionId, session);
    else this.#slots.delete(sessionId);
    for (const [id, idle] of this.#idle) {
      if (!this.#holdsTooMuch()) break;
      if (idle.hasUnsaved) continue;
      void idle.saveExcerpt();
      this.#idle.delete(id);
      this.#slots.delete(id);
      this.machine.forgetIdle((each) => this.#slots.has(each));
    }
  }

  #holdsTooMuch(): boolean {
    const { size } = this.#idle;
    const entries = [...this.#idle.values()].reduce((sum, { state }) => sum + state.entries.length, 0);
    return size > MOST_IDLE_SESSIONS || (size > LEAST_IDLE_SESSIONS && entries > MOST_IDLE_ENTRIES);
  }
}
