import type { NewKeptCase } from "@coppice/protocol";
import { CoppiceError, KeptCase } from "@coppice/protocol";
import type { Sessions } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import { isSessionId, type Store } from "@coppice/store";

const COLLECTION = "cases";

/** The entries that were kept as test cases. Each belongs to its session's owner. */
export class KeptCases {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
  ) {}

  /** Without those whose session has been deleted. */
  async list(owner?: string): Promise<KeptCase[]> {
    const { documents } = this.store;
    const ids = await documents.ids(COLLECTION);
    const values = await Promise.all(ids.map((id) => documents.get(COLLECTION, id)));
    const kept: KeptCase[] = [];
    for (const [at, id] of ids.entries()) {
      const each = KeptCase.safeParse(values[at]).data;
      if (!each || !isSessionId(each.sessionId)) continue;
      const session = await this.store.findDigest(each.sessionId);
      if (!session && !(await this.store.has(each.sessionId))) await documents.delete(COLLECTION, id);
      else if (session?.owner === owner) kept.push({ ...each, id });
    }
    return kept.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  async keep(request: NewKeptCase): Promise<KeptCase> {
    if (request.parentId === null && request.text === undefined)
      throw new CoppiceError("invalid_request", "text: is required, unless parentId names an entry to go on from");
    await this.sessions.use(request.sessionId, (session) => session.parentFor(request.parentId));
    const kept = { ...request, id: newId(), createdAt: now() };
    await this.store.documents.put(COLLECTION, kept.id, kept);
    return kept;
  }

  async delete(id: string, owner?: string): Promise<void> {
    const { documents } = this.store;
    const { sessionId } = KeptCase.safeParse(await documents.get(COLLECTION, id)).data ?? {};
    if (sessionId === undefined || (await this.sessions.placeOf(sessionId))?.owner !== owner)
      throw new CoppiceError("not_found", `There is no kept case "${id.slice(0, 100)}".`);
    await documents.delete(COLLECTION, id);
  }
}
