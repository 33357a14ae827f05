const MOST = 5000;

/** Remembers the last few thousand of something. */
export class Recent {
  readonly #keys = new Set<string>();

  /** True the first time. */
  isNew(key: string): boolean {
    if (this.#keys.has(key)) return false;
    const [oldest = key] = this.#keys.add(key);
    if (this.#keys.size > MOST) this.#keys.delete(oldest);
    return true;
  }
}
