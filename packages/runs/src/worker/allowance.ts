import type { UnnumberedEvent, Usage } from "@coppice/protocol";
import type { Job } from "../queue/queue.ts";
import type { Inbox } from "./inbox.ts";

/** Counts what a user spends, and holds them to their limits. The administrator's sessions never meet it. */
export interface Allowance {
  /** Throws if the job would pass a limit. What it gives is called once the queue has taken the job, or refused it. */
  admit(user: string, job: Job): Promise<(isQueued: boolean) => Promise<void>>;
  /** Throws if the user may spend no more, or not on this model. */
  refuseIfSpent(user: string, model?: string): Promise<void>;
  /** For a model call outside a run. Never rejects. */
  spend(user: string, model: string, usage: Usage): Promise<void>;
  /** A run's events, counted. The run fails once the user may spend no more. */
  meter(
    user: string,
    model: string,
    events: AsyncIterable<UnnumberedEvent>,
    inbox: Inbox,
  ): AsyncGenerator<UnnumberedEvent, void, undefined>;
}
