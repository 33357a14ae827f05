import { randomBytes } from "node:crypto";
import { hashOf } from "@coppice/machine/trees";
import { CoppiceError, SHARE_TOKEN_PREFIX, Share } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Store } from "@coppice/store";
import * as z from "zod";
import { refuseUnlessWhole } from "../disclosure/whole-session.ts";

const SHARES = "shares";
const MOST_OF_A_SESSION = 100;

const StoredShare = Share.extend({ owner: z.string().optional(), tokenHash: z.string() });
type StoredShare = z.infer<typeof StoredShare>;

/** The ids of a session's shares begin alike, so that listing them reads no others. */
function prefixOf(sessionId: string): string {
  return hashOf(sessionId).slice(0, 16);
}

/** The share links of sessions. Nothing is cached, so ending a link takes effect at once on every server. */
export class Shares {
  constructor(
    private readonly store: Store,
    private readonly queue: Pick<RunQueue, "publish">,
    private readonly sessions: Sessions,
  ) {}

  create(sessionId: string, entryId?: string): Promise<Share & { token: string }> {
    return this.sessions.use(sessionId, async (session) => {
      refuseUnlessWhole(session.state);
      if (entryId !== undefined) session.entry(entryId);
      if ((await this.#idsOf(sessionId)).length >= MOST_OF_A_SESSION)
        throw new CoppiceError("invalid_request", `A session may have ${MOST_OF_A_SESSION} links. End one first.`);
      const share = { id: prefixOf(sessionId) + newId(), sessionId, entryId, createdAt: now() };
      const token = `${SHARE_TOKEN_PREFIX}${share.id}_${randomBytes(24).toString("hex")}`;
      const { owner } = session.state.header;
      await this.store.documents.put(SHARES, share.id, { ...share, owner, tokenHash: hashOf(token) });
      return { ...share, token };
    });
  }

  /** Newest first. */
  list(sessionId: string): Promise<Share[]> {
    return this.sessions.use(sessionId, async () => {
      const stored = await Promise.all((await this.#idsOf(sessionId)).map((id) => this.#read(id)));
      const shares = stored.flatMap((share) => (share?.sessionId === sessionId ? Share.parse(share) : []));
      return shares.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    });
  }

  /** Undefined if the share has ended, or never existed. */
  async findByToken(token: string): Promise<Omit<StoredShare, "tokenHash"> | undefined> {
    const share = await this.#read(token.split("_")[1] ?? "");
    return share?.tokenHash === hashOf(token) && (await this.store.has(share.sessionId)) ? share : undefined;
  }

  async end(sessionId: string, id: string): Promise<void> {
    if ((await this.#read(id))?.sessionId !== sessionId)
      throw new CoppiceError("not_found", `The session has no link "${id.slice(0, 100)}". It may have been ended.`);
    await this.#delete(id);
  }

  /** For a session that has been deleted. */
  async endAll(sessionId: string): Promise<void> {
    for (const id of await this.#idsOf(sessionId)) await this.#delete(id);
  }

  async #delete(id: string): Promise<void> {
    await this.store.documents.delete(SHARES, id);
    this.queue.publish({ type: "access_ended", id });
  }

  async #idsOf(sessionId: string): Promise<string[]> {
    const prefix = prefixOf(sessionId);
    return (await this.store.documents.ids(SHARES)).filter((id) => id.startsWith(prefix));
  }

  async #read(id: string): Promise<StoredShare | undefined> {
    return /^[0-9a-f]{28}$/.test(id)
      ? StoredShare.safeParse(await this.store.documents.get(SHARES, id)).data
      : undefined;
  }
}
