import { isUnfinished, type PastMessage, textOf } from "@coppice/protocol";
import { type SessionState, titleOf } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { ListQuery, Store } from "@coppice/store";
import type { Redactor } from "@coppice/tools";
import { rootsOf, TextIndex } from "@coppice/tools/text-index";
import escapeRegExp from "escape-string-regexp";
import type { Reader } from "./reader.ts";
import { nameOf, scopeOf } from "./scope.ts";

const MOST_SEARCHED = 2000;
const MOST_WORDS = 4;
const MOST_OPENED = 10;
const MOST_PER_WORD = 4;
const MOST_MESSAGES_OF_EACH = 200;
const MOST_FOUND = 5;
const EXCERPT_CHARACTERS = 400;
const LEAD_CHARACTERS = 120;

/** The newest sessions that have all the words, and then those that have some, the rarest word first. */
async function candidatesAmong(
  store: Store,
  { ids, owner }: Pick<ListQuery, "ids" | "owner">,
  words: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const having = async (q: string, limit: number): Promise<string[]> => {
    signal.throwIfAborted();
    return (await store.list({ q, limit, ids, owner })).sessions.map(({ id }) => id);
  };
  const withAll = await having(words.join(" "), MOST_OPENED);
  if (words.length === 1 || withAll.length >= MOST_FOUND) return withAll;
  const withOne: string[][] = [];
  for (const word of words) withOne.push(await having(word, MOST_PER_WORD));
  return [...new Set([...withAll, ...withOne.sort((a, b) => a.length - b.length).flat()])].slice(0, MOST_OPENED);
}

/** Only the path to the leaf is read, since the other branches were given up or never picked. */
async function messagesIn(state: SessionState, pattern: RegExp, redactor: Redactor): Promise<PastMessage[]> {
  const session = { sessionId: state.id, title: redactor.redact(titleOf(state.digest)) };
  const found: PastMessage[] = [];
  for await (const entries of inSlices(state.pathTo(state.leafId), 100)) {
    for (const entry of entries) {
      if (entry.type !== "message" || entry.message.role === "toolResult" || isUnfinished(entry.message)) continue;
      if (!pattern.test(textOf(entry.message))) continue;
      // Mask before cutting the text, since a cut could split a secret.
      const text = redactor.redact(textOf(entry.message));
      const at = text.search(pattern);
      if (at < 0) continue;
      const from = Math.max(0, Math.min(at - LEAD_CHARACTERS, text.length - EXCERPT_CHARACTERS));
      const to = from + EXCERPT_CHARACTERS;
      const piece = text.slice(from, to).replace(/\s+/g, " ").toWellFormed();
      const excerpt = `${from ? "…" : ""}${piece}${to < text.length ? "…" : ""}`;
      found.push({ ...session, entryId: entry.id, role: entry.message.role, timestamp: entry.timestamp, excerpt });
    }
  }
  return found.slice(-MOST_MESSAGES_OF_EACH);
}

/**
 * The best message of each of a few sessions of this scope, best first. The store's own search picks the sessions, so
 * there is no second index to keep, and BM25 ranks what they say.
 */
export async function searchPastSessions(
  store: Store,
  { scope, except }: Reader,
  query: string,
  redactorOf: (sessionId: string) => Promise<Redactor>,
  signal: AbortSignal,
): Promise<PastMessage[]> {
  const words = rootsOf(query)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_WORDS);
  if (!words.length) return [];
  const { sessions } = await store.list(
    { limit: MOST_SEARCHED, owner: scope.owner },
    async (digest) => digest.id !== except && nameOf(scopeOf(digest)) === nameOf(scope),
  );
  const ids = sessions.map(({ id }) => id);
  const pattern = new RegExp(words.map((word) => escapeRegExp(word)).join("|"), "iu");
  const messages: PastMessage[] = [];
  for (const id of await candidatesAmong(store, { ids, owner: scope.owner }, words, signal)) {
    signal.throwIfAborted();
    // It may have been deleted meanwhile.
    const stored = await store.read(id).catch(() => undefined);
    if (stored) messages.push(...(await messagesIn(stored.state, pattern, await redactorOf(id))));
  }
  const index = new TextIndex();
  for (const [position, { excerpt }] of messages.entries()) index.set(String(position), excerpt);
  const best = new Map<string, PastMessage>();
  for (const { id } of index.search(query)) {
    const message = messages[Number(id)];
    if (message && !best.has(message.sessionId)) best.set(message.sessionId, message);
  }
  return [...best.values()].slice(0, MOST_FOUND);
}
