import { messageOf, Use } from "@coppice/protocol";
import { newId, now } from "@coppice/session";
import type { Documents } from "@coppice/store";
import pLimit, { type LimitFunction } from "p-limit";
import * as z from "zod";

/** `unpriced` names the models that answered without a cost. */
const Tally = Use.extend({ unpriced: z.array(z.string()) });
export type Tally = z.infer<typeof Tally>;

const NOTHING: Tally = { cost: 0, tokens: 0, runs: 0, unpriced: [] };

function sum(a: Tally, b: Partial<Tally>): Tally {
  const { cost = 0, tokens = 0, runs = 0, unpriced = [] } = b;
  const names = [...new Set([...a.unpriced, ...unpriced])];
  return { cost: a.cost + cost, tokens: a.tokens + tokens, runs: a.runs + runs, unpriced: names };
}

function thisMonth(): string {
  return now().slice(0, "2000-01".length);
}

/**
 * What each user has spent. It is stored apart from their sessions, since they can delete those. Each process writes
 * its own document for each user and month, so servers never overwrite each other.
 */
export class Ledger {
  readonly #writer = newId();
  /** By user and document. It is ahead of the store if a write has failed. */
  readonly #own = new Map<string, Map<string, Tally>>();
  readonly #inOrder = new Map<string, LimitFunction>();

  constructor(private readonly documents: Documents) {}

  /**
   * Never rejects, so a failed write cannot lose a reply that was paid for. The next write includes the missed usage.
   */
  async add(user: string, use: Partial<Tally>): Promise<void> {
    const id = `${thisMonth()}_${this.#writer}`;
    const own = this.#own.get(user) ?? new Map<string, Tally>();
    this.#own.set(user, own.set(id, sum(own.get(id) ?? NOTHING, use)));
    const inOrder = this.#inOrder.get(user) ?? pLimit(1);
    this.#inOrder.set(user, inOrder);
    await inOrder(() => this.documents.put(`use-${user}`, id, own.get(id) ?? NOTHING)).catch((error: unknown) =>
      console.error(`The use of the user ${user} could not be stored: ${messageOf(error)}`),
    );
  }

  month(user: string): Promise<Tally> {
    return this.#sumOf(user, thisMonth());
  }

  total(user: string): Promise<Tally> {
    return this.#sumOf(user, "");
  }

  async #sumOf(user: string, month: string): Promise<Tally> {
    const own = this.#own.get(user);
    const ids = new Set([...(await this.documents.ids(`use-${user}`)), ...(own?.keys() ?? [])]);
    const read = async (id: string): Promise<Tally> =>
      own?.get(id) ?? Tally.safeParse(await this.documents.get(`use-${user}`, id)).data ?? NOTHING;
    const wanted = [...ids].filter((id) => id.startsWith(month));
    return (await pLimit(16).map(wanted, read)).reduce(sum, NOTHING);
  }
}
