import { createHash } from "node:crypto";

/** Choices that follow from a seed. */
export class Dice {
  #throws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.#throws++}`)
        .digest()
        .readUInt32LE() % limit
    );
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }
}
