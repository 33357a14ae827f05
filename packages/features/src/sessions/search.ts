import { type EntryMatch, previewOf, type SessionEntry, searchTermsOf, textOf, treeNodeOf } from "@coppice/protocol";
import { type SessionState, titleOf } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import escapeRegExp from "escape-string-regexp";

/** A row of the tree is narrow, so the match must come near its start. */
const LEAD_CHARACTERS = 16;

function textIn(entry: SessionEntry): string {
  if (entry.type === "message") return textOf(entry.message);
  return "summary" in entry ? entry.summary : "";
}

function matchIn(entry: SessionEntry, terms: readonly RegExp[]): EntryMatch | undefined {
  const text = textIn(entry);
  const hit = terms.map((term) => term.exec(text)).find(Boolean);
  if (!hit) return undefined;
  const from = Math.max(text.lastIndexOf("\n", hit.index) + 1, hit.index - LEAD_CHARACTERS);
  return {
    entryId: entry.id,
    found: hit[0],
    excerpt: `${from ? "…" : ""}${previewOf(text.slice(from))}`.toWellFormed(),
  };
}

/**
 * The entries, on any branch, that have every term in their text, tool name or label. `isBestOnly` returns just the
 * best match, for a search of all sessions, where the terms may be in different messages. `shown` masks an entry or a
 * text for the searcher.
 */
export async function searchEntries(
  state: SessionState,
  query: string,
  isBestOnly: boolean,
  shown = <Value>(value: Value): Value => value,
): Promise<EntryMatch[]> {
  const patterns = searchTermsOf(query).map((term) => new RegExp(escapeRegExp(term), "iu"));
  const terms = isBestOnly ? patterns.filter((term) => !term.test(titleOf(state.digest))) : patterns;
  const onPath = new Set(isBestOnly ? state.pathTo(state.leafId) : []);
  const matches: EntryMatch[] = [];
  let bestScore = 0;
  for await (const entries of inSlices([...state.entries], 100)) {
    for (const entry of entries) {
      const visible = shown(entry);
      const match = matchIn(visible, terms);
      if (!match) continue;
      const texts = [textIn(visible), treeNodeOf(entry).toolName ?? "", shown(state.labels.get(entry.id) ?? "")];
      const count = terms.filter((term) => texts.some((text) => term.test(text))).length;
      const score = count + (onPath.has(entry) ? 0.5 : 0);
      if (!isBestOnly && count === terms.length) matches.push(match);
      if (isBestOnly && score > bestScore) [bestScore, matches[0]] = [score, { ...match, isOnPath: onPath.has(entry) }];
    }
  }
  return matches;
}
