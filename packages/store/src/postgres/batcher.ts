const MOST_ITEMS = 500;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result | undefined): void;
  reject(error: unknown): void;
}

/**
 * Sends together everything that arrived during the last batch, so more load means larger batches, not more of them.
 */
export class Batcher<Item, Result> {
  readonly #waiting: Waiting<Item, Result>[] = [];
  #isBusy = false;

  /** `send` gives each result under its item's index. */
  constructor(private readonly send: (items: Item[]) => Promise<Map<number, Result>>) {}

  add(item: Item): Promise<Result | undefined> {
    if (!this.#isBusy) queueMicrotask(() => void this.#sendAll());
    this.#isBusy = true;
    return new Promise((resolve, reject) => this.#waiting.push({ item, resolve, reject }));
  }

  async #sendAll(): Promise<void> {
    while (this.#waiting.length) {
      const batch = this.#waiting.splice(0, MOST_ITEMS);
      try {
        const results = await this.send(batch.map(({ item }) => item));
        for (const [index, { resolve }] of batch.entries()) resolve(results.get(index));
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.#isBusy = false;
  }
}
