/** A small value that outlasts the server, such as the providers of the page. Another server may change it too. */
export interface Kept<Value> {
  readonly value: Value;
  /** Stores what `change` makes of the latest `value`. If another change comes first, it is asked again. */
  update(change: () => Value): Promise<void>;
  /** Calls back now, and with each new value. */
  watch(listener: (value: Value) => void): void;
}
