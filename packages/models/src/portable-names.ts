import { hash } from "node:crypto";

const MAX_NAME_LENGTH = 64;

/** A model may call a tool by any name, but servers accept only some names when the call is sent back. */
export function portableToolName(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH).replace(/[^\w-]/g, "_") || "unnamed";
}

/** An id that another provider made, such as `functions.read:0`, in a form that Messages and Responses take. */
export function portableCallId(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : `call_${hash("sha256", id).slice(0, 24)}`;
}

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
      const digest = hash("sha256", wireId);
      wireId = this.areShort ? digest.slice(0, 9) : `call_${digest.slice(0, 24)}`;
    }
    this.#taken.add(wireId);
    this.#assigned.set(id, wireId);
    return wireId;
  }

  get(id: string): string {
    return this.#assigned.get(id) ?? id;
  }
}
