import { Memory, type Recalled } from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Documents, Hold } from "@coppice/store";
import { TextIndex, termsOf } from "@coppice/tools/text-index";
import pLimit from "p-limit";
import { collectionOf, idOf, SCOPES, type Scope, ScopeDocument } from "./scope.ts";

const READ_AT_ONCE = 32;
const PROMPT_CHARACTERS = 2000;
/** A prompt is looked up by its rarest terms, which together are in no more memories than this. */
const MOST_CANDIDATES = 300;
/** In a prompt with more terms than this, a single shared term is a coincidence. */
const SHORT_PROMPT_TERMS = 12;
const LEAST_SHARE_OF_BEST = 0.2;
const MOST_FOR_A_PROMPT = 5;

/** One scope's memories: a document each in the store, and an index of them here. */
export class MemorySet {
  readonly #collection: string;
  readonly #id: string;
  readonly #memories = new Map<string, Memory>();
  readonly #index = new TextIndex();
  readonly #inOrder = pLimit(1);
  #stamp?: string;

  constructor(
    private readonly documents: Documents,
    private readonly queue: RunQueue,
    readonly scope: Scope,
  ) {
    this.#id = idOf(scope);
    this.#collection = collectionOf(scope);
  }

  /** Reloads the memories if another server has written since. `seen` is a stamp that the caller has just read. */
  async refresh(seen?: string): Promise<void> {
    if (seen === undefined || seen !== this.#stamp) await this.#inOrder(() => this.#load());
  }

  get size(): number {
    return this.#memories.size;
  }

  get(id: string): Memory | undefined {
    return this.#memories.get(id);
  }

  /** Best first, or with a blank query newest first. */
  search(query: string, limit: number): Memory[] {
    if (query.trim()) return this.#index.search(query, limit).flatMap(({ id }) => this.get(id) ?? []);
    return [...this.#memories.values()]
      .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))
      .slice(0, limit);
  }

  /** The few memories that have enough in common with a prompt to be shown unasked. */
  bearingOn(prompt: string): Recalled[] {
    const start = prompt.slice(0, PROMPT_CHARACTERS);
    const leastTerms = new Set(termsOf(start)).size > SHORT_PROMPT_TERMS ? 2 : 1;
    const matches = this.#index
      .search(start, undefined, MOST_CANDIDATES)
      .filter(({ terms }) => terms.length >= leastTerms)
      .slice(0, MOST_FOR_A_PROMPT);
    const leastScore = (matches[0]?.score ?? 0) * LEAST_SHARE_OF_BEST;
    return matches.filter(({ score }) => score >= leastScore).map(({ id }) => ({ id, text: this.get(id)?.text ?? "" }));
  }

  newId(): string {
    return this.#id + newId().slice(-8);
  }

  /** Gives the memory that has this text, which may be an earlier one. */
  add(memory: Omit<Memory, "updatedAt">): Promise<Memory> {
    return this.#change(async (hold) => {
      for (const known of this.#memories.values()) if (known.text === memory.text) return known;
      return this.#put(memory, hold);
    });
  }

  /** Undefined if there is no such memory. */
  edit(id: string, text: string): Promise<Memory | undefined> {
    return this.#change(async (hold) => {
      const memory = this.get(id);
      return !memory || memory.text === text ? memory : this.#put({ ...memory, text, isEdited: true }, hold);
    });
  }

  delete(id: string): Promise<void> {
    return this.#change(async (hold) => {
      if (!this.#memories.has(id)) return;
      await this.documents.delete(this.#collection, id, hold);
      this.#drop(id);
    });
  }

  #change<Result>(work: (hold?: Hold) => Promise<Result>): Promise<Result> {
    const change = async (hold?: Hold): Promise<Result> => {
      await this.#load();
      const result = await work(hold);
      const stamp = newId();
      await this.documents.put(SCOPES, this.#id, { ...this.scope, stamp }, hold);
      this.#stamp = stamp;
      return result;
    };
    return this.queue.exclusively(this.#collection, (_lost, hold) => this.#inOrder(change, hold));
  }

  async #put(fields: Omit<Memory, "updatedAt">, hold?: Hold): Promise<Memory> {
    const memory = { ...fields, updatedAt: now() };
    await this.documents.put(this.#collection, memory.id, memory, hold);
    this.#take(memory);
    return memory;
  }

  #take(memory: Memory): void {
    if (this.get(memory.id)?.text !== memory.text) this.#index.set(memory.id, memory.text);
    this.#memories.set(memory.id, memory);
  }

  #drop(id: string): void {
    this.#memories.delete(id);
    this.#index.delete(id);
  }

  /** A damaged document is skipped, so that the other memories still load. */
  async #load(): Promise<void> {
    const stamp = ScopeDocument.safeParse(await this.documents.get(SCOPES, this.#id)).data?.stamp;
    if (stamp !== undefined && stamp === this.#stamp) return;
    const ids = new Set(await this.documents.ids(this.#collection));
    for (const id of this.#memories.keys()) if (!ids.has(id)) this.#drop(id);
    await pLimit(READ_AT_ONCE).map([...ids], async (id) => {
      const { data } = Memory.safeParse(await this.documents.get(this.#collection, id));
      if (data) this.#take({ ...data, id });
    });
    this.#stamp = stamp;
  }
}
