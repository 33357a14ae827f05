import { randomBytes } from "node:crypto";
import { hashOf } from "@coppice/machine/trees";
import type { ErrorCode } from "@coppice/protocol";
import {
  CoppiceError,
  describeProblems,
  hasCode,
  NewRecording,
  RecordingName,
  RecordingReport,
} from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Hold, Store } from "@coppice/store";
import * as z from "zod";
import type { Users } from "../users/users.ts";

const COLLECTION = "recording-names";
/** Separates a minted name from its secret. */
const MARK = "~";

const Minted = NewRecording.extend({
  hasCheckpoints: z.boolean(),
  owner: z.string().optional(),
  mintedAt: z.string().optional(),
  /** Stored only when there are several servers, since each adds to it. */
  report: RecordingReport.optional(),
  lastNoteId: z.string().optional(),
});
export type Minted = z.infer<typeof Minted>;

/** What a name in the recorder's URL stands for. */
export interface Name extends Minted {
  /** As it stands in the URL. */
  given: string;
}

/** The names that agents record under. A minted one holds a secret, of which only a hash is stored. */
export class Names {
  /** With one server, the report of each name is kept here until the name is withdrawn. */
  readonly #reports = new Map<string, RecordingReport>();

  constructor(
    private readonly documents: Store["documents"],
    private readonly queue: RunQueue,
    /**
     * An agent sends only its provider's credentials, so on a server with a token the name is its only proof of access.
     */
    private readonly mustBeMinted: boolean,
    private readonly users: () => Promise<Pick<Users, "stillVouchesFor">>,
  ) {}

  async mint(minted: Minted): Promise<string> {
    const given = minted.name + MARK + randomBytes(16).toString("hex");
    await this.documents.put(COLLECTION, hashOf(given), { ...minted, mintedAt: now() });
    return given;
  }

  async resolve(given: string): Promise<Name> {
    if (given.includes(MARK) || this.mustBeMinted) {
      // Read each time, since another server may have withdrawn it.
      const name = await this.#load(given);
      const { owner, mintedAt = "" } = name;
      if (owner === undefined || (await (await this.users()).stillVouchesFor(owner, mintedAt))) return name;
      throw this.#unknown();
    }
    const { error } = RecordingName.safeParse(given);
    if (error) throw new CoppiceError("invalid_request", `The recording's name ${describeProblems(error)}.`);
    return { given, name: given, hasCheckpoints: false };
  }

  /** Adds to the report of a minted name. Never rejects. */
  async note({ given, report }: Name, change: (report: RecordingReport) => unknown): Promise<void> {
    if (!report || !this.queue.isShared) return void (report && change(report));
    const lastNoteId = newId();
    await this.#exclusively(given, async (hold) => {
      const { given: _, ...stored } = await this.#load(given);
      // An earlier try was written, but its answer was lost along with the lock.
      if (stored.lastNoteId === lastNoteId) return;
      change(stored.report);
      await this.documents.put(COLLECTION, hashOf(given), { ...stored, lastNoteId }, hold);
    }).catch(() => undefined);
  }

  /** Withdraws a name, and returns its final report. */
  withdraw(given: string): Promise<RecordingReport> {
    return this.#exclusively(given, async () => {
      const { report } = await this.#load(given);
      await this.documents.delete(COLLECTION, hashOf(given));
      this.#reports.delete(given);
      return report;
    });
  }

  /** For a caller with a token. Another user's name gets the same error as a missing one. */
  async resolveOwn(given: string, owner: string | undefined): Promise<Name> {
    const name = await this.resolve(given).catch((error: unknown) => {
      if (!hasCode(error, "unauthorized")) throw error;
    });
    if (!name || name.owner !== owner) throw this.#unknown("not_found");
    return name;
  }

  #unknown(code: ErrorCode = this.mustBeMinted ? "unauthorized" : "not_found"): CoppiceError {
    return new CoppiceError(
      code,
      "That name was not minted here, or has ended. Use `coppice record`, or POST /api/recordings.",
    );
  }

  #exclusively<Result>(given: string, work: (hold?: Hold) => Promise<Result>): Promise<Result> {
    return this.queue.exclusively(`recording name ${hashOf(given)}`, (_lost, hold) => work(hold));
  }

  async #load(given: string): Promise<Name & { report: RecordingReport }> {
    const minted = Minted.safeParse(await this.documents.get(COLLECTION, hashOf(given))).data;
    if (!minted) throw this.#unknown();
    const report = this.#reports.get(given) ??
      minted.report ?? { requests: 0, replayed: 0, departures: [], sessionIds: [] };
    if (!this.queue.isShared) this.#reports.set(given, report);
    return { ...minted, given, report };
  }
}
