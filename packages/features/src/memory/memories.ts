import type { Machine } from "@coppice/machine";
import { CoppiceError, type Memory, type PastMessage, type ResponseOf } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import { newId } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Redactor, Secrets } from "@coppice/tools";
import { LRUCache } from "lru-cache";
import type { MemorySet } from "./memory-set.ts";
import { type Reader, readerOf } from "./reader.ts";
import {
  collectionOf,
  idOf,
  SCOPE_ID_LENGTH,
  SCOPES,
  type Scope,
  ScopeDocument,
  scopeOf,
  scopeOfNew,
} from "./scope.ts";

const MOST_KEPT_SETS = 50;

function noSuchMemory(id: string): CoppiceError {
  return new CoppiceError("not_found", `There is no memory "${id.slice(0, 100)}". It may have been deleted.`);
}

/** The memories of every scope, and the user's changes to them. The search loads only for a scope that has had one. */
export class Memories {
  readonly #sets = new LRUCache<string, Promise<MemorySet>>({ max: MOST_KEPT_SETS });

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly secrets: Secrets,
  ) {}

  /** Undefined if the scope has never had a memory. */
  async find(scope: Scope): Promise<MemorySet | undefined> {
    const { documents } = this.store;
    const found = await this.#find(idOf(scope));
    if (found || this.queue.isShared || !(await documents.ids(collectionOf(scope))).length) return found;
    // The scope's own file is lost or damaged, which must not hide its memories.
    await documents.put(SCOPES, idOf(scope), { ...scope, stamp: newId() }).catch(() => undefined);
    return this.open(scope);
  }

  async open(scope: Scope, stamp?: string): Promise<MemorySet> {
    const id = idOf(scope);
    const loading =
      this.#sets.get(id) ??
      import("./memory-set.ts").then(({ MemorySet }) => new MemorySet(this.store.documents, this.queue, scope));
    this.#sets.set(id, loading);
    const set = await loading;
    await set.refresh(stamp);
    return set;
  }

  async list(
    owner: string | undefined,
    sessionId: string | undefined,
    query: string,
    limit: number,
  ): Promise<ResponseOf<"listMemories">> {
    const scope = await this.#scopeOf(owner, sessionId);
    const set = await this.find(scope);
    return {
      memories: set?.search(query, limit) ?? [],
      total: set?.size ?? 0,
      scope: { key: scope.key, workspace: scope.workspace, machine: scope.machine },
    };
  }

  async get(owner: string | undefined, id: string): Promise<Memory> {
    return (await this.#locate(owner, id)).memory;
  }

  async add(owner: string | undefined, sessionId: string | undefined, text: string): Promise<Memory> {
    const set = await this.open(await this.#scopeOf(owner, sessionId));
    return set.add({ id: set.newId(), text: (await this.redactorOf(set.scope, sessionId)).redact(text) });
  }

  async edit(owner: string | undefined, id: string, text: string): Promise<Memory> {
    const { set, memory } = await this.#locate(owner, id);
    const edited = await set.edit(id, (await this.redactorOf(set.scope, memory.from?.sessionId)).redact(text));
    if (!edited) throw noSuchMemory(id);
    return edited;
  }

  async delete(owner: string | undefined, id: string): Promise<void> {
    await (await this.#locate(owner, id)).set.delete(id);
  }

  async searchSessions(
    owner: string | undefined,
    sessionId: string | undefined,
    query: string,
    signal: AbortSignal,
  ): Promise<PastMessage[]> {
    return this.searchPast({ scope: await this.#scopeOf(owner, sessionId) }, query, signal);
  }

  async searchPast(where: Reader, query: string, signal: AbortSignal): Promise<PastMessage[]> {
    const { searchPastSessions } = await import("./past-sessions.ts");
    const redactorOf = (sessionId: string): Promise<Redactor> => this.redactorOf(where.scope, sessionId);
    return searchPastSessions(this.store, where, query, redactorOf, signal);
  }

  async #find(scopeId: string): Promise<MemorySet | undefined> {
    const { data } = ScopeDocument.safeParse(await this.store.documents.get(SCOPES, scopeId));
    return data && idOf(scopeOf(data)) === scopeId ? this.open(scopeOf(data), data.stamp) : undefined;
  }

  async #locate(owner: string | undefined, id: string): Promise<{ set: MemorySet; memory: Memory }> {
    const set = /^\w+$/.test(id) ? await this.#find(id.slice(0, SCOPE_ID_LENGTH)) : undefined;
    const memory = set?.get(id);
    if (!set || !memory || set.scope.owner !== owner) throw noSuchMemory(id);
    return { set, memory };
  }

  async #scopeOf(owner: string | undefined, sessionId: string | undefined): Promise<Scope> {
    if (sessionId === undefined || sessionId === "new") return scopeOfNew(owner, this.machine);
    return this.sessions.use(
      sessionId,
      async ({ state }) => (await readerOf(this.sessions, this.machine, state)).scope,
    );
  }

  /** Knows the secrets of the scope's folder, or of the session's managed one. Either may be gone. */
  async redactorOf({ workspace, machine }: Scope, sessionId?: string): Promise<Redactor> {
    const isManaged = workspace === undefined;
    if (isManaged && (sessionId === undefined || sessionId === "new")) return this.secrets.of(undefined);
    const id = sessionId ?? "";
    const place = isManaged ? { machine: (await this.store.findDigest(id))?.machine } : { workspace, machine };
    return this.secrets.of(await this.machine.find({ id, ...place }));
  }
}
