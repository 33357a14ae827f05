import { stripVTControlCharacters } from "node:util";
import { type Resumption, resumptionOf } from "@coppice/agent";
import type { AgentEvent, EventBody } from "@coppice/protocol";
import { isUnfinished, messagesOf, toolCallsOf } from "@coppice/protocol";
import { closingEvents, cutShort, now, type RunState } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Lease } from "../queue/queue.ts";
import { readWholeJournal } from "../sessions/journal.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { unwrittenAttempt, unwrittenEntries } from "../sessions/recovery.ts";
import { LiveJournal } from "./live-journal.ts";

const WHY = "Its server stopped, so another one goes on with the run.";

/** A run that another worker began. Its log and its journal are made to agree, for it to go on or to end. */
export class Takeover {
  private constructor(
    private readonly session: OpenSession,
    readonly run: RunState,
    /** All of the journal so far. */
    readonly events: AgentEvent[],
    readonly journal: LiveJournal,
  ) {}

  /** Locks the previous worker out of the log and the journal, and only then reads how far it got. */
  static async open(store: Store, session: OpenSession, runId: string, lease: Lease): Promise<Takeover> {
    await lease.shared?.confirm();
    const writer = await store.writeJournal(session.id, runId);
    await session.appendAsHolder({ type: "taken_over", timestamp: now(), runId });
    const events = (await readWholeJournal(store, session.id, runId, { deltas: true })) ?? [];
    const journal = new LiveJournal(writer, () => lease.progress(), events.at(-1)?.seq);
    return new Takeover(session, session.run(runId), events, journal);
  }

  /** Closes a reply that was half streamed. The calls of a whole one are left to the loop. */
  async resume(): Promise<Resumption> {
    const { session, run, events } = this;
    const attempt = unwrittenAttempt(run, events, now());
    await session.appendAsHolder(...attempt);
    const replies = messagesOf(run.entries).filter((message) => !isUnfinished(message));
    this.#catchUp(new Set(replies.flatMap(toolCallsOf).map(({ id }) => id)));
    this.#add(
      attempt.length ? { type: "retry", attempt: 1, delayMs: 0, reason: WHY } : { type: "notice", message: WHY },
    );
    const resumed = resumptionOf(run.entries, events, run.usage);
    for (const call of resumed.cutCalls.values()) call.output = stripVTControlCharacters(call.output);
    return resumed;
  }

  /** Gives every call its result, and closes the turn, so that only the end is left to write. */
  async windUp(): Promise<void> {
    await this.session.appendAsHolder(...unwrittenEntries(this.session, this.run, this.events, now()));
    this.#catchUp();
  }

  /** Adds to the journal what only the log has. With `openCalls`, the turn and those calls stay open. */
  #catchUp(openCalls?: ReadonlySet<string>): void {
    const { session, run, events } = this;
    const answered = new Set(
      messagesOf(run.entries).flatMap((each) => (each.role === "toolResult" ? each.toolCallId : [])),
    );
    const isOpen = (id: string): boolean => (openCalls?.has(id) ?? false) && !answered.has(id);
    for (const { seq: _, ...event } of closingEvents(session.id, run, events)) {
      if (event.type === "run_done" || (openCalls && event.type === "turn_end")) continue;
      if (event.type !== "tool_execution_end" || !isOpen(event.toolCallId)) this.#add(event);
    }
    // A read-only call in a reply that broke off may have been waiting for approval.
    const asked = new Map<string, string>();
    for (const event of events) {
      if (event.type === "tool_permission" || event.type === "tool_execution_end") asked.delete(event.toolCallId);
      if (event.type === "tool_permission" && event.action === "ask" && !event.via)
        asked.set(event.toolCallId, event.toolName);
    }
    for (const [id, name] of asked) if (!isOpen(id)) this.#add(cutShort(id, name));
  }

  #add(body: EventBody): void {
    const event = { runId: this.run.start.id, timestamp: Date.now(), ...body };
    this.journal.add(event);
    this.events.push({ ...event, seq: (this.events.at(-1)?.seq ?? 0) + 1 });
  }
}
