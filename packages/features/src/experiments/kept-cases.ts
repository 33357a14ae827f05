import type { NewKeptCase } from "@coppice/protocol";
import { CoppiceError, KeptCase } from "@coppice/protocol";
import type { Sessions } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Store } from "@coppice/store";

const COLLECTION = "cases";

/** The entries that the user has kept as test cases. */
export class KeptCases {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
  ) {}

  /** Without those whose session has been deleted. */
  async list(): Promise<KeptCase[]> {
    const { documents } = this.store;
    const values = await Promise.all((await documents.ids(COLLECTION)).map((id) => documents.get(COLLECTION, id)));
    const kept: KeptCase[] = [];
    for (const each of values.flatMap((value) => KeptCase.safeParse(value).data ?? [])) {
      if (await this.store.has(each.sessionId)) kept.push(each);
      else await this.delete(each.id);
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

  delete(id: string): Promise<void> {
    return this.store.documents.delete(COLLECTION, id);
  }
}
