const MOST = 1000;

/** A set that keeps only its last thousand keys. */
export class Recent extends Set<string> {
  override add(key: string): this {
    const [oldest = key] = super.add(key);
    if (this.size > MOST) this.delete(oldest);
    return this;
  }
}
