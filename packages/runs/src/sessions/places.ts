import type { SessionDigest } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { RunQueue } from "../queue/queue.ts";

const MOST_KEPT = 50_000;

export type Place = Pick<SessionDigest, "owner" | "partOf">;

/** Who owns each session. Cached, since every request and notice needs it, and a session never changes its owner. */
export class Places {
  readonly #known = new Map<string, Promise<Place | undefined>>();

  constructor(
    private readonly store: Store,
    queue: RunQueue,
  ) {
    // Remember the owner from the notice: after a deletion, the store can no longer say who should be told.
    queue.subscribe((news) => {
      if (news.type === "session_deleted") this.#keep(news.sessionId, Promise.resolve({ owner: news.owner }));
    });
  }

  find(sessionId: string): Promise<Place | undefined> {
    const known = this.#known.get(sessionId);
    if (known) return known;
    const found = this.store
      .findDigest(sessionId)
      .then((digest) => digest && { owner: digest.owner, partOf: digest.partOf });
    const forget = (): unknown => this.#known.get(sessionId) === found && this.#known.delete(sessionId);
    found.then((place) => place ?? forget(), forget);
    this.#keep(sessionId, found);
    return found;
  }

  #keep(sessionId: string, place: Promise<Place | undefined>): void {
    if (this.#known.size >= MOST_KEPT) this.#known.clear();
    this.#known.set(sessionId, place);
  }
}
