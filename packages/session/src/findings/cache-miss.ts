import { type AssistantMessage, addTo, type Finding, quoted, type SentRequest } from "@coppice/protocol";
import { fieldOf, partsOf, wordsOf } from "./request-parts.ts";
import type { Reply, Trace } from "./trace.ts";

/** If the provider read at least this share of the previous request from its cache, it is not a miss. */
const HIT = 0.95;
const CONTEXT = 20;

interface Change {
  place: string;
  was: string;
  is: string;
}

interface Miss extends Change {
  reply: Reply;
  tokens: number;
}

/** The store gives one object for equal parts, so most are never compared by content. */
function firstChange(before: readonly unknown[], after: readonly unknown[]): number {
  return before.findIndex((part, at) => part !== after[at] && wordsOf(part) !== wordsOf(after[at]));
}

function changeIn(place: string, before: readonly unknown[], after: readonly unknown[]): Change | undefined {
  if (before.length === after.length && firstChange(before, after) < 0) return undefined;
  const [was, is] = [wordsOf(before), wordsOf(after)];
  return was === is ? undefined : { place, was, is };
}

function changeBetween(earlier: SentRequest, later: SentRequest): Change | undefined {
  const [before, after] = [partsOf(earlier), partsOf(later)];
  // Another model has another cache, and an agent drops its tools to ask for a summary.
  if (earlier.body.model !== later.body.model || (before.tools.length && !after.tools.length)) return undefined;
  const inTools = changeIn("the tools", before.tools, after.tools);
  // The provider holds the rest of such a conversation.
  if (later.body.previous_response_id || later.body.conversation) return inTools;
  const change = inTools ?? changeIn("the system prompt", before.system, after.system);
  const at = firstChange(before.messages, after.messages);
  // A change in the previous request's last message leaves the cached prefix intact.
  if (change || at < 0 || at === before.messages.length - 1) return change;
  const [was, is] = [before.messages[at], after.messages[at]];
  const place = `message ${at + 1} (${fieldOf(was, "role") ?? fieldOf(was, "type")})`;
  return { place, was: wordsOf(was), is: wordsOf(is) };
}

function missesOf({ events, replies, requests = [], before }: Trace): Miss[] {
  const requestsById = new Map(requests.map((request) => [request.requestId, request]));
  const repliesBySeq = new Map(replies.map((reply) => [reply.seq, reply]));
  const misses: Miss[] = [];
  let last: { request: SentRequest; reply: AssistantMessage } | undefined = before;
  let request: SentRequest | undefined;
  for (const event of events) {
    if (event.type === "compaction") last = undefined;
    if (event.type === "model_request") request = requestsById.get(event.requestId);
    const reply = repliesBySeq.get(event.seq);
    if (!reply || !request) continue;
    const { input = 0, cached = 0 } = reply.message.usage ?? {};
    const reusable = Math.min(input, last?.reply.usage?.input ?? 0);
    const change = last && (!cached || cached < HIT * reusable) ? changeBetween(last.request, request) : undefined;
    if (change) misses.push({ ...change, reply, tokens: reusable - cached });
    [last, request] = [{ request, reply: reply.message }, undefined];
  }
  return misses;
}

function describe({ place, was, is }: Change): { text: string; isReplaced: boolean } {
  const shorter = Math.min(was.length, is.length);
  let [start, end] = [0, 0];
  while (start < shorter && was[start] === is[start]) start++;
  while (start + end < shorter && was.at(-1 - end) === is.at(-1 - end)) end++;
  const from = Math.max(0, start - CONTEXT);
  const [old, now] = [was, is].map((text) => quoted(`${from ? "…" : ""}${text.slice(from, start + 3 * CONTEXT)}`, 70));
  return { text: `${place}, from ${old} to ${now}`, isReplaced: start + end < shorter / 2 && was.length !== is.length };
}

function costOf(misses: readonly Miss[]): string {
  const tokens = misses.reduce((sum, miss) => sum + miss.tokens, 0);
  const dollars = misses.reduce((sum, { reply }) => sum + (reply.message.usage?.cost ?? 0), 0);
  const price = dollars
    ? `, in ${misses.length > 1 ? "requests" : "a request"} that cost $${Number(dollars.toPrecision(2))}`
    : "";
  return `${tokens > 0 ? `Up to ${tokens.toLocaleString("en")} tokens` : "The tokens after that"} could not come from the cache${price}.`;
}

/** One finding for each place that changes, however often it does. */
export function cacheMisses(trace: Trace): Finding[] {
  const byPlace = new Map<string, Miss[]>();
  for (const miss of missesOf(trace)) addTo(byPlace, miss.place.replace(/ \d.*/, ""), miss);
  return [...byPlace.values()].flatMap((misses) => {
    const [first, again] = misses;
    if (!first) return [];
    const { text, isReplaced } = describe(first);
    // A change is taken as intended if it comes from a new setting, or from a hand-over to another agent.
    const isMeant = trace.isOwn || (!again && isReplaced && first.place.startsWith("the"));
    const who = again
      ? `${misses.length} requests changed the start of the one before, first in`
      : "The request changed";
    const advice = isMeant ? "" : " Keep the start the same, and put what varies at the end.";
    const { seq, entryId } = first.reply;
    const message = `${who} ${text}. ${costOf(misses)}${advice}`;
    return { kind: "cache_miss", severity: isMeant ? "note" : "fault", seq, entryId, message };
  });
}
