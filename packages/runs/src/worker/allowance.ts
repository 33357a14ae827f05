import type { UnnumberedEvent, Usage } from "@coppice/protocol";
import type { Job } from "../queue/queue.ts";
import type { Inbox } from "./inbox.ts";

/** Counts what a user spends, and enforces their limits. It is never applied to the administrator's sessions. */
export interface Allowance {
  /** Throws if the job would exceed a limit. Call the returned function once the queue has taken or refused the job. */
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
