import type { AssistantMessage, EventBody, RecordingSettings, ResumeRequest } from "@coppice/protocol";
import { CoppiceError, toolCallsOf } from "@coppice/protocol";
import type { Plan } from "./plan.ts";
import type { ReplyEntry } from "./threading/steps.ts";
import type { Turn } from "./turn.ts";
import type { Caller } from "./wire/caller.ts";
import type { Head } from "./wire/upstream.ts";
import type { RecordedSession } from "./writing/recorded-session.ts";

/** A client that gives up on a held reply asks again within this time, if it does at all. */
const RETURN_MS = 10_000;

/** A reply that the agent has not got yet. */
export interface Offer {
  entry: ReplyEntry;
  /** As the provider sent it. */
  wire?: { head: Head; bytes: Buffer };
  isReplayed?: boolean;
}

interface HoldContext {
  recording: RecordedSession;
  turn: Turn;
  /** Ends the hold with no reply. */
  abort: AbortController;
  isOffline: boolean;
  /** Gives nothing if the new reply has failed. */
  askAgain(): Promise<Offer | undefined>;
}

const holdsBySession = new WeakMap<RecordedSession, Set<Hold>>();

export function isBreakpoint(pause: RecordingSettings["pause"], reply: AssistantMessage): boolean {
  return typeof pause === "boolean" ? pause : toolCallsOf(reply).some(({ name }) => pause.includes(name));
}

/** A reply at a breakpoint, and the agent that waits for it. */
export class Hold {
  #giveUp?: NodeJS.Timeout;

  constructor(
    private readonly context: HoldContext,
    /** The agent's latest connection. */
    public caller: Caller,
  ) {}

  static isAnyIn(recording: RecordedSession): boolean {
    return Boolean(holdsBySession.get(recording)?.size);
  }

  /** Finds the held reply that this request is a retry for, after its agent gave up waiting. */
  static repeatedBy(recording: RecordedSession, owner: string, { newSteps, placement }: Plan): Hold | undefined {
    return [...(holdsBySession.get(recording) ?? [])].find(
      ({ caller, context: { turn } }) =>
        caller.hasLeft && turn.run.owner === owner && !newSteps.length && placement.at === turn.parentId,
    );
  }

  /** The held reply will go to this connection. */
  keep(caller: Caller): void {
    clearTimeout(this.#giveUp);
    this.caller = caller;
    caller.keepWaiting();
    void caller.closed.then(() => {
      if (caller.hasLeft && caller === this.caller)
        this.#giveUp = setTimeout(() => this.context.abort.abort(), RETURN_MS);
    });
  }

  /** Gives what the user has chosen, or nothing if the run was stopped or the agent has gone. */
  async wait(first: Offer): Promise<Offer | undefined> {
    const { recording, turn, askAgain } = this.context;
    const holds = holdsBySession.get(recording) ?? new Set();
    holdsBySession.set(recording, holds.add(this));
    this.keep(this.caller);
    try {
      for (let offer = first; ; offer = (await askAgain()) ?? offer) {
        const { entry } = offer;
        const answer = await this.#answerAt(entry.id);
        if (!answer) return undefined;
        const isEdited = answer.text !== undefined || answer.calls !== undefined;
        const how = answer.again ? "again" : isEdited ? "edited" : "unchanged";
        await this.#tell({ type: "resumed", at: entry.id, how });
        if (how === "unchanged") return offer;
        if (how === "edited") return { entry: await recording.backlog.now(() => turn.replace(entry, answer)) };
      }
    } finally {
      holds.delete(this);
      clearTimeout(this.#giveUp);
    }
  }

  async #answerAt(entryId: string): Promise<ResumeRequest | undefined> {
    const { turn, abort, isOffline } = this.context;
    const answered = turn.run.inbox?.waitForResume(abort.signal, ({ again }) => {
      if (again && isOffline) throw new CoppiceError("invalid_request", "again: the recording is offline.");
    });
    await this.#tell({ type: "paused", at: entryId });
    // A run that can no longer be written cannot be resumed either.
    return Promise.race([answered, turn.run.ended.then((): ResumeRequest => ({}))]);
  }

  #tell(event: EventBody): Promise<void> {
    const { recording, turn } = this.context;
    return recording.backlog.now(() => turn.tell(event));
  }
}
