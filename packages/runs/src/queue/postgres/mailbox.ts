import { randomUUID } from "node:crypto";
import { CoppiceError, type ErrorCode, messageOf } from "@coppice/protocol";
import type { Database } from "@coppice/store/postgres";
import type { RunMessage } from "../queue.ts";
import { Turns } from "../turns.ts";
import type { Bus } from "./bus.ts";
import type { HeldRun } from "./held-run.ts";

/** Longer than a takeover from a frozen server. */
const PATIENCE_MS = 12_000;
const LOOK_MS = 250;

/** The row's lock orders this against the run's start, after which its worker reads what has come. */
const POST = `
  with run as (
    update coppice.active_runs set is_cancelled = is_cancelled or $4 where run_id = $2 returning has_started
  ), posted as (
    insert into coppice.run_messages (id, run_id, body) select $1, $2, $3 from run where has_started or $5
    on conflict do nothing
  )
  select has_started as "hasStarted" from run`;

const LOOK = `
  select outcome, exists (select from coppice.active_runs where run_id = message.run_id) as "isActive"
  from coppice.run_messages as message where id = $1`;

/** A server that wakes from a freeze still thinks that it has the run, and must not use up another's messages. */
const IS_HELD =
  "run_id = $1 and exists (select from coppice.active_runs where run_id = $1 and owner = $2 and take = $3)";

const UNREAD = `select id, body from coppice.run_messages where ${IS_HELD} and outcome is null order by position`;

const MARK = `update coppice.run_messages set outcome = $5 where ${IS_HELD} and id = $4`;

const TIDY = `
  delete from coppice.run_messages as message
  where sent_at < now() - interval '1 minute' and not exists (select from coppice.active_runs where run_id = message.run_id)`;

type Outcome = boolean | { code: ErrorCode; message: string };

/** Messages for runs. They are stored, so that one reaches its run also while that is queued, or changes servers. */
export class Mailbox {
  readonly #turns = new Turns();

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async send(runId: string, message: RunMessage): Promise<boolean> {
    const [id, isCancel] = [randomUUID(), message.type === "cancel"];
    // A cancel or steering is valid whenever it arrives. Any other message answers something that the run has asked.
    const keeps = isCancel || message.type === "steer";
    const values = [id, runId, JSON.stringify(message), isCancel, keeps];
    const [run] = await this.database.patient<{ hasStarted: boolean }>(POST, values);
    if (!run) return false;
    this.bus.tell("mail", runId);
    if (isCancel || !run.hasStarted) return keeps;

    const outcome = await this.#outcomeOf(id, runId);
    if (typeof outcome === "object") throw new CoppiceError(outcome.code, outcome.message);
    if (outcome !== undefined || keeps) return outcome ?? true;
    await this.database.patient("delete from coppice.run_messages where id = $1", [id]);
    throw new CoppiceError("unavailable", "No server has the run at the moment. It will ask again once one has.");
  }

  /** Never rejects. What a run did not get stays for its next worker. */
  deliver(run: HeldRun): Promise<void> {
    const { database, bus } = this;
    const deliverAll = async (): Promise<void> => {
      const { runId, receive } = run;
      if (!receive || !run.takesMessages) return;
      const claim = [runId, run.owner, run.take];
      for (const { id, body } of await database.patient<{ id: string; body: string }>(UNREAD, claim)) {
        const message: RunMessage = JSON.parse(body);
        if (run.mayAskAgain && "toolCallId" in message) continue;
        const outcome: Outcome = await receive(message).catch((error: unknown) => {
          const code = error instanceof CoppiceError ? error.code : "internal";
          if (code === "run_over") throw error;
          return { code, message: messageOf(error) };
        });
        await database.patient(MARK, [...claim, id, JSON.stringify(outcome)]);
        bus.tell("answered", runId);
      }
    };
    return this.#turns.take(run.runId, deliverAll).catch(() => undefined);
  }

  /** Resolves once no message of the run is between being taken and being marked so. */
  settled(runId: string): Promise<void> {
    return this.#turns.take(runId, async () => undefined);
  }

  async tidy(): Promise<void> {
    await this.database.query(TIDY);
  }

  /** Undefined if the run has not come to it in time. */
  async #outcomeOf(id: string, runId: string): Promise<Outcome | undefined> {
    for (const deadline = performance.now() + PATIENCE_MS; ; ) {
      // The last look begins after the deadline, since this server may have been frozen since the one before.
      const isLast = performance.now() >= deadline;
      const woken = this.#whenAnswered(runId);
      const [row] = await this.database.patient<{ outcome: string | null; isActive: boolean }>(LOOK, [id]);
      if (row?.outcome) return JSON.parse(row.outcome);
      if (!row?.isActive) return false;
      if (isLast) return undefined;
      await woken;
    }
  }

  #whenAnswered(runId: string): Promise<void> {
    return new Promise((resolve) => {
      const hear = (about: string): void => {
        if (about !== runId) return;
        clearTimeout(timer);
        this.bus.off("answered", hear).off("over", hear);
        resolve();
      };
      const timer = setTimeout(hear, LOOK_MS, runId);
      this.bus.on("answered", hear).on("over", hear);
    });
  }
}
