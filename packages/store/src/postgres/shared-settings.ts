import { CoppiceError, type Kept, parseJson } from "@coppice/protocol";
import type * as z from "zod";
import { KeptValue } from "../kept-value.ts";
import { Batcher } from "./batcher.ts";
import type { Database } from "./database.ts";
import { seal, unseal } from "./sealing.ts";

const NO_PHRASE =
  "Keys are encrypted before they go into the database, and there is nothing to encrypt them with. Set COPPICE_TOKEN, the same on every server.";

/**
 * Writes only if the row is still the one that the change was based on. A retry after a lost answer recognizes its own
 * write.
 */
const WRITE = `
  insert into coppice.settings values ($1, $2)
  on conflict (name) do update set value = $2 where settings.value in ($2, $3) returning 1`;

export interface Setting<Value> {
  schema: z.ZodType<Value>;
  empty: Value;
  holdsKeys(value: Value): boolean;
}

interface Slot {
  /** The row that the value was made of. */
  stored?: string;
  /** False if the value is not valid for this setting. */
  take(value: unknown): boolean;
}

/** Values that every server keeps in memory, and reads again when it is about to use them. */
export class SharedSettings {
  /** The names of those that are damaged, or were encrypted with another phrase. They count as empty. */
  readonly unreadable = new Set<string>();
  readonly #slots = new Map<string, Slot>();
  readonly #reads = new Batcher<undefined, undefined>(() => this.#read().then(() => new Map()));

  /** The first phrase encrypts. All are tried for decrypting, since any may have been used before. */
  constructor(
    private readonly database: Database,
    private readonly phrases: readonly string[],
  ) {}

  /** It is empty until the next `refresh`. */
  keep<Value>(name: string, { schema, empty, holdsKeys }: Setting<Value>): Kept<Value> {
    const refresh = (): Promise<void> => this.database.patiently(() => this.refresh());
    const kept = new KeptValue(empty, async (change) => {
      await refresh();
      for (let isWritten = false; !isWritten; await refresh()) {
        const [before, value] = [this.#slots.get(name)?.stored, change()];
        const stored = JSON.stringify(holdsKeys(value) ? await this.#seal(value) : value);
        isWritten = (await this.database.patient(WRITE, [name, stored, before])).length > 0;
      }
    });
    this.#slots.set(name, {
      take(value) {
        const { data, success } = schema.safeParse(value ?? null);
        kept.take(data ?? empty);
        return success;
      },
    });
    return kept;
  }

  /** Takes in all that was stored before this call, in one small query. It does not wait for a database that is away. */
  refresh(): Promise<void> {
    return this.#reads.add(undefined);
  }

  async #read(): Promise<void> {
    const rows = await this.database.prepared<{ name: string; value: string }>(
      "select name, value from coppice.settings",
    );
    for (const { name, value: stored } of rows) {
      const slot = this.#slots.get(name);
      if (!slot || slot.stored === stored) continue;
      const value = parseJson(stored);
      const isRead = slot.take(
        typeof value === "string" ? parseJson((await unseal(value, this.phrases)) ?? "") : value,
      );
      slot.stored = stored;
      if (isRead) this.unreadable.delete(name);
      else this.unreadable.add(name);
    }
  }

  #seal(value: unknown): Promise<string> {
    const [phrase] = this.phrases;
    if (!phrase) throw new CoppiceError("invalid_request", NO_PHRASE);
    return seal(JSON.stringify(value), phrase);
  }
}
