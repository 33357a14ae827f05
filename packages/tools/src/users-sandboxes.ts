import type { Sandbox } from "@coppice/machine";

/** The sandboxes in which users' tools have worked, on any machine, so that a removal can end what still runs there. */
export class UsersSandboxes {
  readonly #owners = new Map<WeakRef<Sandbox>, string>();
  readonly #known = new WeakSet<Sandbox>();
  readonly #collected = new FinalizationRegistry<WeakRef<Sandbox>>((ref) => this.#owners.delete(ref));

  add(owner: string, sandbox: Sandbox): void {
    if (this.#known.has(sandbox)) return;
    const ref = new WeakRef(sandbox);
    this.#known.add(sandbox);
    this.#owners.set(ref, owner);
    this.#collected.register(sandbox, ref);
  }

  async end(owner: string): Promise<void> {
    await Promise.allSettled([...this.#owners].map(([ref, each]) => each === owner && ref.deref()?.end()));
  }
}
