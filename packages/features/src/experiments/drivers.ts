import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ResponseOf, TrialOutput, TrialPlace } from "@coppice/protocol";
import { hasCode, messageOf } from "@coppice/protocol";
import { answerServers, askServers, type OpenSession } from "@coppice/runs";
import type { ExperimentState } from "@coppice/session";
import type { Hold } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import { Driver } from "./driver.ts";
import type { TrialFiles } from "./trials/trial-files.ts";
import type { TrialsParts } from "./trials/trials.ts";
import { UNFINISHED_EXPERIMENTS } from "./unfinished.ts";

const RESTARTED = "The server has restarted, and its commands need a new `coppice eval`.";
/** After this long without reaching a driver, check again whether this server now drives, or the experiment is over. */
const CALL_MS = 250;
/** A server whose driver has failed leaves the experiment to the others for this long. */
const REST_MS = 10_000;

export type Order =
  | { type: "look" | "cancel" | "take" }
  | { type: "renew"; seconds: number; held?: string[] }
  | { type: "hand"; sessionId: string; output: TrialOutput };

type Answer = ResponseOf<"takeTrial"> & { running?: TrialPlace[] };

interface Seat {
  /** Absent while another server drives. */
  driver?: Driver;
  /** Resolves once there is a driver here, or none is needed. */
  taken: Promise<void>;
  done: Promise<void>;
}

/** Makes sure that each unfinished experiment has one driver, here or on another server, and passes orders to it. */
export class Drivers {
  readonly #seats = new Map<string, Seat>();
  readonly #closed = new AbortController();

  constructor(
    private readonly parts: TrialsParts & { secrets: Secrets },
    private readonly copies: TrialFiles,
  ) {
    setMaxListeners(0, this.#closed.signal);
  }

  has(id: string): boolean {
    return this.#seats.has(id);
  }

  /** For an experiment that has ended. Resolves once this server has finished its work on it. */
  async whenDone(id: string): Promise<void> {
    await this.#seats.get(id)?.done;
  }

  /** Drives the experiment as soon as no other server does. */
  want(session: OpenSession, experiment: ExperimentState, { isNew }: { isNew: boolean }): void {
    const { sessions, queue, secrets } = this.parts;
    const { signal } = this.#closed;
    if (experiment.end || signal.aborted || this.#seats.has(session.id)) return;
    let take = (): void => undefined;
    const taken = new Promise<void>((resolve) => {
      take = resolve;
    });
    const seat: Seat = { taken, done: Promise.resolve() };
    const drive = async (lost: AbortSignal, hold?: Hold): Promise<void> => {
      if (queue.isShared) await session.catchUp();
      if (experiment.end || signal.aborted || lost.aborted) return;
      seat.driver = new Driver(this.parts, this.copies, session, experiment, hold);
      // A restart cuts off `coppice eval`, unless there are several servers and it can continue through another.
      if (!isNew && !queue.isShared) seat.driver.external.giveUp(RESTARTED);
      take();
      await this.#drive(session.id, seat, seat.driver, lost);
    };
    const untilOver = async (): Promise<void> => {
      while (!experiment.end && !signal.aborted) await queue.exclusively(`experiment ${session.id}`, drive, signal);
      await this.forgetIfOver(session.id);
    };
    this.#seats.set(session.id, seat);
    seat.done = sessions
      .hold(session, untilOver)
      .catch(async (error: unknown) => {
        if (signal.aborted || hasCode(error, "not_found")) return;
        console.error(secrets.redact(`The experiment ${session.id} has paused: ${messageOf(error)}`));
        if (queue.isShared) await sleep(REST_MS, undefined, { ref: false });
      })
      .finally(() => {
        this.#seats.delete(session.id);
        take();
      });
  }

  /** Takes it off the list of unfinished experiments, unless it is being graded again. */
  forgetIfOver(id: string): Promise<void> {
    const { sessions, store } = this.parts;
    return sessions.use(id, (session) =>
      session.exclusively(async (hold) => {
        if (session.state.experiment?.end) await store.documents.delete(UNFINISHED_EXPERIMENTS, id, hold);
      }),
    );
  }

  /** Undefined if it has no driver at the moment, or that has died before it answered. */
  async order(id: string, order: Order): Promise<Answer | undefined> {
    const { queue } = this.parts;
    const seat = this.#seats.get(id);
    if (!queue.isShared) await seat?.taken;
    if (seat?.driver) return this.#obey(seat.driver, order);
    return askServers(queue, `experiment ${id}`, order, CALL_MS);
  }

  get isClosed(): boolean {
    return this.#closed.signal.aborted;
  }

  /** Starts no more trials. With one server, it resolves once the worker has ended those under way. */
  async close(): Promise<void> {
    this.#closed.abort();
    const seats = [...this.#seats.values()];
    for (const { driver } of seats) driver?.interrupt();
    await Promise.all(seats.map(({ done }) => done));
  }

  async #drive(id: string, seat: Seat, driver: Driver, lost: AbortSignal): Promise<void> {
    const { queue, runs } = this.parts;
    const interrupt = (): void => driver.interrupt();
    lost.addEventListener("abort", interrupt);
    const stopAnswering = answerServers(queue, `experiment ${id}`, (order: Order) => this.#obey(driver, order));
    await runs.keepBusy(driver.run()).finally(() => {
      seat.driver = undefined;
      stopAnswering();
      lost.removeEventListener("abort", interrupt);
    });
  }

  async #obey(driver: Driver, order: Order): Promise<Answer | undefined> {
    const { external, trials } = driver;
    if (order.type === "look")
      return { running: [...trials.running.values()].map(({ testCase: _, settings: __, ...place }) => place) };
    if (order.type === "take") return { trial: await external.take() };
    if (order.type === "renew") external.renew(order.seconds, order.held);
    if (order.type === "hand") await external.hand(order.sessionId, order.output);
    if (order.type === "cancel") await driver.cancel();
    return trials.isLeft ? undefined : {};
  }
}
