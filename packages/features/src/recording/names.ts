import { createHash, randomBytes } from "node:crypto";
import type { RecordingReport } from "@coppice/protocol";
import { CoppiceError, describeProblems, NewRecording, RecordingName } from "@coppice/protocol";
import type { Store } from "@coppice/store";
import * as z from "zod";

const COLLECTION = "recording-names";
/** Parts a minted name from its secret. */
const MARK = "~";

const Minted = NewRecording.extend({ hasCheckpoints: z.boolean() });
export type Minted = z.infer<typeof Minted>;

/** What a name in the recorder's URL stands for. */
export interface Name extends Minted {
  /** As it stands in the URL. */
  given: string;
  /** Kept for a minted name, until it is withdrawn. */
  report?: RecordingReport;
}

function hashOf(name: string): string {
  return createHash("sha256").update(name).digest("hex");
}

/** The names that agents record under. A minted one holds a secret, of which only a hash is stored. */
export class Names {
  readonly #minted = new Map<string, Name>();

  constructor(
    private readonly documents: Store["documents"],
    /** The agent's own credentials are the provider's, so on a server with a token the name is all that lets it in. */
    private readonly mustBeMinted: boolean,
  ) {}

  async mint(minted: Minted): Promise<string> {
    const given = minted.name + MARK + randomBytes(16).toString("hex");
    await this.documents.put(COLLECTION, hashOf(given), minted);
    return given;
  }

  async resolve(given: string): Promise<Name> {
    // Read each time, since another server may have withdrawn it.
    if (given.includes(MARK) || this.mustBeMinted) return this.#load(given);
    const { error } = RecordingName.safeParse(given);
    if (error) throw new CoppiceError("invalid_request", `The recording's name ${describeProblems(error)}.`);
    return { given, name: given, hasCheckpoints: false };
  }

  async withdraw(given: string): Promise<void> {
    await this.documents.delete(COLLECTION, hashOf(given));
    this.#minted.delete(given);
  }

  async #load(given: string): Promise<Name> {
    const minted = Minted.safeParse(await this.documents.get(COLLECTION, hashOf(given))).data;
    if (!minted) {
      const message = "That name was not minted here, or has ended. Use `coppice record`, or POST /api/recordings.";
      throw new CoppiceError(this.mustBeMinted ? "unauthorized" : "not_found", message);
    }
    const report = { requests: 0, replayed: 0, departures: [], sessionIds: [] };
    const name = this.#minted.get(given) ?? { ...minted, given, report };
    this.#minted.set(given, name);
    return name;
  }
}
