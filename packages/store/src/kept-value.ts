import type { Kept } from "@coppice/protocol";

/** The in-memory part of a kept value. A subclass's `update` decides where it is stored. */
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
