import type { Encoding, ModelSpan, ToolSpan } from "@coppice/formats/otel";
import { conversationIdOf, interpret, readSpans } from "@coppice/formats/otel";
import type { ModelCatalog } from "@coppice/models/providers";
import { ToolCall } from "@coppice/protocol";
import type { OpenSession, RunQueue, Sessions } from "@coppice/runs";
import type { LogRecord, SessionState } from "@coppice/session";
import { now } from "@coppice/session";
import type { Hold, Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { createMaskCache, Masker } from "../recording/writing/masker.ts";
import { ORIGIN } from "./exporter.ts";
import { keyOf, SpanRecords } from "./span-records.ts";

const TRACE_KEY = "trace:";
const MOST_TRACES_REMEMBERED = 10_000;
/** By trace, the spans of tools whose calls have not come yet. */
const WAITING = "waiting-spans";
const MOST_WAITING = 200;
/** The conversation of each trace, stored for when its spans may reach several servers. */
const CONVERSATIONS = "trace-conversations";
const Conversation = z.object({ id: z.string() });
const Waiting = z.object({
  tools: z.array(
    z.object({
      type: z.literal("tool"),
      traceId: z.string(),
      spanId: z.string(),
      start: z.number(),
      end: z.number(),
      error: z.string().optional(),
      call: ToolCall,
      result: z.string(),
    }),
  ),
});
const BASE_URLS = new Map([
  ["openai", "https://api.openai.com/v1"],
  ["anthropic", "https://api.anthropic.com"],
]);

export interface ReceiverParts {
  store: Store;
  queue: RunQueue;
  sessions: Sessions;
  models: ModelCatalog;
  secrets: Secrets;
  /** Marks the spans that this server sent out itself. */
  origin: string;
}

/** The sender chooses a trace's id, so two users may have the same. */
function ownIdOf(traceId: string, owner: string | undefined): string {
  return owner === undefined ? traceId : `${owner}_${traceId}`;
}

/** Moves the leaf to the latest step in time, whatever order the spans arrived in. */
function leafRecordsOf({ entries, leafId }: SessionState): LogRecord[] {
  const parents = new Set(entries.map(({ parentId }) => parentId));
  const ends = entries.filter(({ id }) => !parents.has(id));
  const latest = ends.reduce((best, entry) => (best && best.timestamp > entry.timestamp ? best : entry), ends[0]);
  return latest && latest.id !== leafId ? [{ type: "leaf", timestamp: now(), leafId: latest.id }] : [];
}

/** Makes sessions of the spans that other agents export. */
export class TraceReceiver {
  /** By trace, since often only some of its spans name the conversation. */
  readonly #conversations = new LRUCache<string, string>({ max: MOST_TRACES_REMEMBERED });

  constructor(private readonly parts: ReceiverParts) {}

  /** Resolves once the spans are stored. */
  async receive(bytes: Uint8Array, encoding: Encoding, owner?: string): Promise<void> {
    const spans = readSpans(bytes, encoding).filter(({ resource }) => resource[ORIGIN] !== this.parts.origin);
    const redactor = await this.parts.secrets.of(undefined);
    const masker = new Masker([], redactor, createMaskCache());
    const traces = new Map<string, (ModelSpan | ToolSpan)[]>();
    const named = new Map<string, string>();
    for (const span of spans.sort((a, b) => a.start - b.start || a.end - b.end)) {
      const { traceId, spanId } = span;
      const [conversation, step] = [conversationIdOf(span), interpret(span)];
      const ownId = ownIdOf(traceId, owner);
      if (conversation && !named.has(ownId)) named.set(ownId, conversation);
      if (step && !traces.has(traceId)) traces.set(traceId, []);
      if (step) traces.get(traceId)?.push({ ...masker.all(step), traceId, spanId });
    }
    await this.parts.queue.exclusively(`traces ${owner}`, async (_lost, hold) => {
      for (const [ownId, conversation] of named) await this.#conversationOf(ownId, conversation, hold);
      for (const [traceId, steps] of traces) await this.#store(traceId, steps, owner, hold);
    });
  }

  /** The first conversation that any span of the trace named. */
  async #conversationOf(ownId: string, named?: string, hold?: Hold): Promise<string | undefined> {
    const { store, queue } = this.parts;
    let known = this.#conversations.get(ownId);
    if (queue.isShared) known ??= Conversation.safeParse(await store.documents.get(CONVERSATIONS, ownId)).data?.id;
    if (queue.isShared && named && !known) await store.documents.put(CONVERSATIONS, ownId, { id: named }, hold);
    this.#conversations.set(ownId, known ?? named);
    return known ?? named;
  }

  async #store(
    traceId: string,
    steps: (ModelSpan | ToolSpan)[],
    owner: string | undefined,
    hold?: Hold,
  ): Promise<void> {
    const { store, sessions } = this.parts;
    const ownId = ownIdOf(traceId, owner);
    const find = async (key: string): Promise<string | undefined> =>
      (await store.list({ key, owner, limit: 1 })).sessions[0]?.id;
    const key = TRACE_KEY + ((await this.#conversationOf(ownId)) ?? traceId);
    // A trace stays where it began, even if a later span names its conversation.
    const found = (await find(TRACE_KEY + traceId)) ?? (await find(key));
    const id =
      found ?? (steps.some(({ type }) => type === "model") ? await sessions.create({ key }, owner, hold) : undefined);
    const waiting = Waiting.safeParse(await store.documents.get(WAITING, ownId)).data?.tools ?? [];
    const all = [...new Map([...waiting, ...steps].map((step) => [step.spanId, step])).values()];
    all.sort((a, b) => a.start - b.start);
    const left = id === undefined ? all : await sessions.use(id, (session) => this.#write(session, all));
    const tools = left.filter((step) => step.type === "tool");
    if (tools.length) await store.documents.put(WAITING, ownId, { tools: tools.slice(-MOST_WAITING) }, hold);
    else if (waiting.length) await store.documents.delete(WAITING, ownId, hold);
  }

  /** Gives the spans that have no place yet. */
  async #write(session: OpenSession, steps: (ModelSpan | ToolSpan)[]): Promise<(ModelSpan | ToolSpan)[]> {
    const { state } = session;
    const countBefore = state.spans.size;
    const isNew = (step: ModelSpan | ToolSpan): boolean => !state.spans.has(keyOf(step));
    let left = steps.filter(isNew);
    // Placing one span can let another be placed, so this repeats until a pass places none.
    for (let count = Infinity; left.length < count; left = left.filter(isNew)) {
      count = left.length;
      for (const given of left) {
        const step = given.type === "model" ? await this.#priced(given) : given;
        await session.update(() => {
          if (!isNew(step)) return [];
          const records = new SpanRecords(state);
          return step.type === "model" ? records.ofModel(step) : records.ofTool(step);
        });
      }
    }
    if (state.spans.size > countBefore) {
      await session.update(() => leafRecordsOf(state));
      session.announceChange();
    }
    return left;
  }

  async #priced(span: ModelSpan): Promise<ModelSpan> {
    const { reply, host, provider } = span;
    const baseUrl = host ? `https://${host}` : BASE_URLS.get(provider.split(".")[0] ?? "");
    if (!reply.usage || !baseUrl || !URL.canParse(baseUrl)) return span;
    const { priced } = await this.parts.models.describe(baseUrl, reply.model);
    return { ...span, reply: { ...reply, usage: priced(reply.usage) } };
  }
}
