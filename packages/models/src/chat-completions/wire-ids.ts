import { createHash } from "node:crypto";

const ID = /^.{1,40}$/s;
const SHORT_ID = /^[a-zA-Z0-9]{9}$/;

/** Short, unique ids for one request's calls. Each depends only on those before it, so providers' caches still hit. */
export class WireIds {
  readonly #assigned = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(private readonly areShort = false) {}

  assign(id: string): string {
    let wireId = id;
    while (!(this.areShort ? SHORT_ID : ID).test(wireId) || this.#taken.has(wireId)) {
      const hash = createHash("sha256").update(wireId).digest("hex");
      wireId = this.areShort ? hash.slice(0, 9) : `call_${hash.slice(0, 24)}`;
    }
    this.#taken.add(wireId);
    this.#assigned.set(id, wireId);
    return wireId;
  }

  get(id: string): string {
    return this.#assigned.get(id) ?? id;
  }
}
