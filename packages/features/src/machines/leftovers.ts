import type { Machine } from "@coppice/machine";
import type { Store } from "@coppice/store";
import * as z from "zod";

/** By session. */
const LEFTOVERS = "machine-leftovers";
const Leftover = z.object({ machine: z.string() });

/** The workspaces still to be removed from other machines. Each is recorded first, so that a crash cannot forget it. */
export class Leftovers {
  readonly #removing = new Map<string, Promise<void>>();

  constructor(
    private readonly store: Store,
    private readonly machineNamed: (name: string) => Machine,
  ) {}

  note(sessionId: string, machine: string): Promise<void> {
    return this.store.documents.put(LEFTOVERS, sessionId, { machine });
  }

  /** Never rejects: what fails stays noted. */
  remove(id: string, machine: string): Promise<void> {
    const remove = async (): Promise<void> => {
      await this.machineNamed(machine).discard({ id, machine });
      await this.store.documents.delete(LEFTOVERS, id);
    };
    const removing =
      this.#removing.get(id) ??
      remove()
        .catch(() => undefined)
        .finally(() => this.#removing.delete(id));
    this.#removing.set(id, removing);
    return removing;
  }

  /** Removes the workspaces whose sessions are gone, on one machine or on all. Never rejects. */
  async removeAll(only?: string): Promise<void> {
    const { store } = this;
    const remove = async (id: string): Promise<void> => {
      const { machine } = Leftover.parse(await store.documents.get(LEFTOVERS, id));
      if (machine === (only ?? machine) && !(await store.has(id))) await this.remove(id, machine);
    };
    for (const id of await store.documents.ids(LEFTOVERS).catch(() => [])) await remove(id).catch(() => undefined);
  }
}
