import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Product } from "@coppice/testing";
import { Dice } from "../dice.ts";
import { Fleet } from "./fleet.ts";
import { User } from "./user.ts";
import { KINDS } from "./work.ts";

const USER_COUNT = 8;
const WORK_PER_SESSION = 8;
const MOST_SERVERS_OUT = 2;
/** Between two faults the work goes on by up to so many steps. */
const MOST_STEPS = 40;
const LONGEST_WORK_MS = 240_000;
/** Each fault as often as it is here. One of the database's strikes all servers. */
const FAULTS = [
  ...["kill", "kill", "kill", "kill", "term", "term"],
  ...["short-freeze", "short-freeze", "long-freeze", "long-freeze", "database-restart", "database-crash"],
] as const;
type Fault = (typeof FAULTS)[number];
type Kind = keyof typeof KINDS;

interface Options {
  seed: string;
  count: number;
  /** Default: all. */
  fault?: Fault;
  work: Kind[];
}

export const FAULT_NAMES = [...new Set(FAULTS)];

/** Users who work all the time, and faults that strike meanwhile, several at once. */
export class Storm {
  readonly #struck: Record<string, number> = {};
  readonly #done: Record<string, number> = {};
  readonly #out = new Map<Product | "database", Promise<void>>();
  readonly #failure = new AbortController();
  readonly #startedAt = Date.now();
  #isOver = false;

  private constructor(
    private readonly fleet: Fleet,
    private readonly seed: string,
  ) {}

  static async run({ seed, count, fault, work: kinds }: Options): Promise<void> {
    const storm = new Storm(await Fleet.start(new Dice(`${seed} servers`)), seed);
    const { signal } = storm.#failure;
    const failed = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    try {
      const users = Array.from({ length: USER_COUNT }, (_, index) => storm.#work(index, kinds));
      await Promise.race([failed, Promise.all([storm.#strike(count, fault), ...users])]);
      storm.fleet.readLedger();
      assert.deepEqual(storm.fleet.malformed, [], "The model was sent a request that is not valid");
    } finally {
      storm.#report();
      storm.#isOver = true;
      await Promise.allSettled(storm.#out.values());
      await storm.fleet.dispose();
    }
  }

  #report(): void {
    const line = (counts: Record<string, number>) =>
      Object.entries(counts)
        .sort()
        .map(([name, count]) => `${count} ${name}`)
        .join(", ");
    const total = Object.values(this.#struck).reduce((sum, count) => sum + count, 0);
    console.log(`${total} faults in ${Math.round((Date.now() - this.#startedAt) / 1000)} s: ${line(this.#struck)}`);
    console.log(`  checked: ${line(this.#done)}\n  ${line(this.fleet.counts)}`);
  }

  async #work(index: number, kinds: Kind[]): Promise<void> {
    const { fleet } = this;
    const dice = new Dice(`${this.seed} user ${index}`);
    const inTime = async (user: User, what: string, work: Promise<unknown>) => {
      const late = sleep(LONGEST_WORK_MS, undefined, { ref: false }).then(() => assert.fail("It does not end"));
      await Promise.race([work, late]).catch(async (cause: unknown) => {
        throw new Error(`The session ${user.id} failed in: ${what}\n${await fleet.describe(user.id)}`, { cause });
      });
    };
    // Each user begins with another kind, so that a short storm has most of them.
    for (let kind = kinds[index % kinds.length]; !this.#isOver; ) {
      const user = new User(fleet, (await fleet.call("createSession", { body: {} })).sessionId, dice);
      for (let round = 0; round < WORK_PER_SESSION && !user.isDone && !this.#isOver; round++) {
        await inTime(user, kind, user.perform(KINDS[kind]));
        this.#done[kind] = (this.#done[kind] ?? 0) + 1;
        kind = dice.pick(kinds);
      }
      await inTime(user, "the last check", user.finish());
    }
  }

  async #strike(count: number, only?: Fault): Promise<void> {
    const { fleet } = this;
    const dice = new Dice(`${this.seed} faults`);
    for (let struck = 1; struck <= count; struck++) {
      const [fault, steps] = [only ?? dice.pick(FAULTS), fleet.steps + dice.below(MOST_STEPS) + 1];
      const isOfDatabase = fault.startsWith("database");
      const free = () => fleet.servers.filter((server) => !this.#out.has(server));
      const mayStrike = () =>
        isOfDatabase ? !this.#out.has("database") : fleet.servers.length - free().length < MOST_SERVERS_OUT;
      while (!this.#isOver && (fleet.steps < steps || !mayStrike())) await sleep(5);
      // Half the faults wait a little for a command to begin, and strike its server.
      const [isAimed, size, latest] = [dice.oneIn(2), fleet.ledgerSize, fleet.steps + MOST_STEPS];
      while (isAimed && !this.#isOver && fleet.ledgerSize === size && fleet.steps < latest) await sleep(5);
      if (this.#isOver) return;
      const [any, busy] = [dice.pick(free()), [...fleet.readLedger().values()].at(-1)];
      const server = isAimed && busy && !this.#out.has(busy) ? busy : any;
      const target = isOfDatabase ? "database" : server;
      const mended = this.#inflict(fault, server, dice.below(2000)).catch((error) => this.#failure.abort(error));
      this.#out.set(
        target,
        mended.then(() => void this.#out.delete(target)),
      );
      this.#struck[fault] = (this.#struck[fault] ?? 0) + 1;
      if (struck % 25 === 0 && struck < count) this.#report();
    }
    await Promise.all(this.#out.values());
    this.#isOver = true;
  }

  /** Resolves once it is mended. */
  async #inflict(fault: Fault, product: Product, ms: number): Promise<void> {
    const { database } = this.fleet;
    const { server } = product;
    assert(server && server.process.exitCode === null, `A server has exited by itself: ${server?.stderr}`);
    if (fault === "database-crash" || fault === "database-restart") {
      await (fault === "database-crash" ? database.crash() : database.shutDown());
      await sleep(ms / 2);
      return database.startAgain();
    }
    if (fault === "short-freeze" || fault === "long-freeze") {
      server.process.kill("SIGSTOP");
      // A lease lapses after 5 s.
      await sleep(fault === "long-freeze" ? 5500 + ms : ms);
      return void server.process.kill("SIGCONT");
    }
    const late = sleep(LONGEST_WORK_MS, "no exit", { ref: false });
    const code = await Promise.race([product.kill(fault === "kill" ? "SIGKILL" : "SIGTERM"), late]);
    assert.equal(code, fault === "kill" ? null : 0, `After ${fault}: ${server.stderr}`);
    // It does not start while the database is away, so a supervisor tries again.
    const mayTryAgain = (error: Error) =>
      /database|queue of runs|EADDRINUSE|in use/.test(error.message) || Promise.reject(error);
    while (await product.serve().catch(mayTryAgain)) await this.#out.get("database");
  }
}
