import type { AgentRequest, Client } from "@coppice/formats/wire";
import type { AgentMessage, EventOf, MessageEntry, RecordingSettings, SessionEntry } from "@coppice/protocol";
import { MASK, previewOf, textOf, toolCallsOf } from "@coppice/protocol";
import { parsePatterns, withoutIgnored } from "@coppice/tools";
import { CLOSENESS, closenessOf, hasSameImages } from "./closeness.ts";
import type { ConversationTree } from "./conversation-tree.ts";
import type { Place } from "./search.ts";
import type { ReplyEntry, Step } from "./steps.ts";
import { isReply } from "./steps.ts";

export type Departure = Pick<EventOf<"left_record">, "at" | "reason">;

/** What real tools print differently each time: times, durations, random ids and temporary folders. */
const VOLATILE = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?|\b\d\d:\d\d:\d\d(\.\d+)?/g,
  /\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [ \d]\d \d\d:\d\d\b/g,
  /\b\d{1,9}(\.\d+)? ?(ms|s|secs?|seconds)\b|(?<=\bduration_ms\W{1,3})[\d.]+/g,
  /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=\d{0,63}[a-f])(?=[a-f]{0,63}\d)[0-9a-f]{6,64}\b/g,
  /\b[12]\d{12}\b|\/tmp\/[\w.-]+/g,
];

const CONTEXT_BEFORE = 60;
const EXCERPT_LENGTH = 160;

/** Both texts from shortly before the first character in which they differ. */
function contrast(sent: string, recorded: string): string {
  let index = 0;
  while (index < sent.length && sent[index] === recorded[index]) index++;
  const start = Math.max(0, index - CONTEXT_BEFORE);
  const excerpt = (text: string): string =>
    `“${start ? "…" : ""}${previewOf(text.slice(start).toWellFormed(), EXCERPT_LENGTH)}”`;
  return `it has ${excerpt(sent)} where the record has ${excerpt(recorded)}`;
}

function nameOf(message: AgentMessage): string {
  if (message.role === "toolResult") return `result of ${message.toolName || "a tool"}`;
  return message.role === "user" ? "user's message" : "reply";
}

function wordsOf(message: AgentMessage): string {
  const calls = toolCallsOf(message).map(({ name, arguments: args }) => `${name} ${JSON.stringify(args)}`);
  const images = message.content.flatMap((block) =>
    block.type === "image" ? `[image …${block.data.slice(-24)}]` : [],
  );
  const mark = message.role === "toolResult" && message.isError ? "[error]" : "";
  return [mark, textOf(message).trim(), ...calls, ...images].filter(Boolean).join("\n");
}

/**
 * The record that a rerun's request is compared with: the path to `replayTo`, or the whole tree if offline without it.
 */
export class Rerun {
  readonly #path?: Set<SessionEntry>;
  readonly #last?: SessionEntry;
  readonly #ignored: RegExp[];
  /** Whether each sub-agent is part of the record, by the id of the call that started it. */
  readonly #subagents = new Map<string, boolean>();

  constructor(
    private readonly tree: ConversationTree,
    private readonly settings: RecordingSettings,
    private readonly client: Client,
  ) {
    const path = settings.replayTo === null ? undefined : tree.state.pathTo(settings.replayTo);
    this.#path = path && new Set(path);
    this.#last = path?.at(-1);
    this.#ignored = [...client.noise, ...parsePatterns(settings.ignore)];
  }

  /** Side requests are part of the record, and so is a sub-agent whose call the path has passed. */
  has(entry: SessionEntry): boolean {
    if (!this.#path || this.#path.has(entry)) return true;
    const { role, toolCallId } = this.tree.recordedOf(entry) ?? {};
    if (toolCallId === undefined) return role === "side";
    if (!this.#subagents.has(toolCallId)) {
      const start = this.tree.subagentStarts.find((each) => this.tree.recordedOf(each)?.toolCallId === toolCallId);
      const call = this.tree.state.entriesById.get(start?.parentId ?? "");
      const endsThere = call === this.#last || this.tree.recordedOf(this.#last)?.toolCallId === toolCallId;
      this.#subagents.set(toolCallId, false).set(toolCallId, !!call && !endsThere && this.has(call));
    }
    return this.#subagents.get(toolCallId) ?? false;
  }

  /** On a tie, an entry of the record wins over a sibling that is not part of it. */
  closeness(sent: AgentMessage, entry: MessageEntry): number {
    const exact = closenessOf(sent, entry.message);
    if (!this.has(entry) || sent.role !== entry.message.role) return exact;
    if (exact || sent.role === "assistant") return exact && exact + 0.5;
    const fits = this.replaces(sent, entry) || this.#isAlike(sent, entry.message);
    if (!fits) return CLOSENESS.none;
    return this.#path ? CLOSENESS.same + 0.25 : CLOSENESS.sameContent;
  }

  /** Whether the user's edit takes the place of what the agent sent. */
  replaces(sent: AgentMessage, entry: MessageEntry): boolean {
    if (!entry.editedFrom || !this.has(entry) || sent.role === "assistant") return false;
    if (sent.role === "toolResult" && this.#path) return true;
    const original = this.tree.state.entriesById.get(entry.editedFrom);
    return original?.type === "message" && (this.#isAlike(sent, original.message) || this.replaces(sent, original));
  }

  /** The reply that the record has for a request, or where and why the request has left it. */
  follow(
    place: Place,
    steps: readonly Step[],
    request: AgentRequest,
  ): { reply: ReplyEntry; note?: string } | Departure {
    const strayed = place.entries.findIndex((entry) => entry && !this.has(entry));
    const index = strayed < 0 ? place.entries.length : strayed;
    const at = strayed < 0 ? place.at : (place.entries[strayed]?.parentId ?? null);
    const standing = this.tree.state.entriesById.get(at ?? "");
    const next = !standing || this.has(standing) ? this.tree.childrenOf(at).filter((each) => this.has(each)) : [];
    const sent = steps[index]?.message;
    const expected = this.#choose(next.filter(({ message }) => message.role === (sent?.role ?? "assistant")));
    if (sent || !expected || !isReply(expected))
      return { at, reason: this.#whyNot(sent, expected ?? this.#choose(next)) };
    const reason = this.#differenceInInstructions(request, expected);
    if (reason) return { at, reason };
    const notes = [this.#noteOnResults(place, steps), ...this.#notesOnReply(request, expected)];
    return { reply: expected, note: notes.filter(Boolean).join(" ") || undefined };
  }

  /** Of several branches, picks the one that leads to the leaf, or else the newest. */
  #choose(entries: MessageEntry[]): MessageEntry | undefined {
    if (entries.length < 2) return entries[0];
    const path = this.#path ?? new Set(this.tree.state.pathTo(this.tree.state.leafId));
    return entries.find((entry) => path.has(entry)) ?? entries.at(-1);
  }

  #comparable(text: string, more: RegExp[] = []): string {
    return withoutIgnored(text, [...this.#ignored, ...more]);
  }

  /**
   * Offline, only the ignored patterns may differ. Otherwise times and random ids in a tool's result may differ too.
   */
  #isAlike(sent: AgentMessage, recorded: AgentMessage): boolean {
    const more = sent.role === "toolResult" && !this.settings.offline ? VOLATILE : [];
    const [words, recordedWords] = [wordsOf(sent), wordsOf(recorded)];
    if (!hasSameImages(sent, recorded)) return false;
    return words === recordedWords || this.#comparable(words, more) === this.#comparable(recordedWords, more);
  }

  /** Why the reply may not be the one that the request would get now. */
  *#notesOnReply({ model, systemPrompt }: AgentRequest, { id, message }: ReplyEntry): Generator<string> {
    const before = this.tree.instructionsAt(id).systemPrompt ?? systemPrompt;
    if (before !== systemPrompt && !this.client.name && this.#comparable(before) !== this.#comparable(systemPrompt))
      yield "This reply was written for another system prompt.";
    if (message.model !== model) yield `This reply is from ${message.model}, and the request asks for ${model}.`;
    if (wordsOf(message).includes(MASK)) yield `A secret in this reply was stored as ${MASK}, and the agent gets that.`;
  }

  #noteOnResults({ entries }: Place, steps: readonly Step[]): string | undefined {
    for (let index = steps.findLastIndex(isReply) + 1; index < steps.length; index++) {
      const [sent, entry] = [steps[index]?.message, entries[index]];
      if (!sent || !entry || closenessOf(sent, entry.message) || this.replaces(sent, entry)) continue;
      const [words, recorded] = [this.#comparable(wordsOf(sent)), this.#comparable(wordsOf(entry.message))];
      if (words !== recorded) return `The ${nameOf(sent)} differs only in times or ids: ${contrast(words, recorded)}.`;
    }
    return undefined;
  }

  #whyNot(sent: AgentMessage | undefined, expected: MessageEntry | undefined): string {
    if (!expected) return this.#path ? "The branch has no more replies." : "The record has no reply to this request.";
    const { message } = expected;
    const quoted = (each: AgentMessage): string => `a ${nameOf(each)}, “${previewOf(wordsOf(each), EXCERPT_LENGTH)}”`;
    if (!sent) return `The request ends where the record goes on with ${quoted(message)}.`;
    if (sent.role !== message.role) return `The request has ${quoted(sent)}, where the record has ${quoted(message)}.`;
    const difference = contrast(this.#comparable(wordsOf(sent)), this.#comparable(wordsOf(message)));
    return `The ${nameOf(sent)} differs: ${difference}.`;
  }

  /** Compares system prompts and tools. A difference counts only offline, and only for an agent that the user wrote. */
  #differenceInInstructions({ systemPrompt, tools }: AgentRequest, reply: MessageEntry): string | undefined {
    const recorded = this.tree.instructionsAt(reply.id);
    if (!recorded.tools) return undefined;
    // A request for a title holds the same message as the real one, but offers no tools.
    if (!tools.length && recorded.tools.length && toolCallsOf(reply.message).length)
      return "The request offers no tools, and the recorded reply calls one.";
    if (!this.settings.offline || this.client.name) return undefined;
    const listed = (list: typeof recorded.tools): string =>
      list
        .map(({ name, description, parameters }) => `${name}: ${description} ${JSON.stringify(parameters)}`)
        .sort()
        .join("\n");
    const pairs = [
      ["The system prompt differs", systemPrompt, recorded.systemPrompt ?? ""],
      ["The list of tools differs", listed(tools), listed(recorded.tools)],
    ] as const;
    for (const [what, ...texts] of pairs) {
      const [sent = "", before = ""] = texts[0] === texts[1] ? [] : texts.map((text) => this.#comparable(text));
      if (sent !== before) return `${what}: ${contrast(sent, before)}.`;
    }
    return undefined;
  }
}
