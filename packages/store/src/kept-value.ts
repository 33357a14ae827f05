import type { Kept } from "@coppice/protocol";

/** What every kept value does in memory. `update` says where it goes. */
export class KeptValue<Value> implements Kept<Value> {
  readonly #listeners: ((value: Value) => void)[] = [];

  constructor(
    public value: Value,
    readonly update: Kept<Value>["update"],
  ) {}

  watch(listener: (value: Value) => void): void {
    this.#listeners.push(listener);
    listener(this.value);
  }

  take(value: Value): void {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }
}
