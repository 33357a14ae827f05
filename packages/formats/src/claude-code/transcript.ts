import {
  type AssistantMessage,
  type MessageEntry,
  type SessionEntry,
  senderLine,
  type ToolResultMessage,
  textOf,
  type UserMessage,
} from "@coppice/protocol";
import type { EntryPlace } from "../imports/format.ts";
import { type Conversation, isoTime, type Tally } from "../imports/format.ts";
import {
  type Block,
  blocksOf,
  detailsOf,
  replyContent,
  resultText,
  type TreeRecord,
  textAndImages,
  typedText,
  usageOf,
} from "./records.ts";

/** A reply is written as several records, linked in any order. They become one chain, and each is an alias of its end. */
interface Reply {
  entry: MessageEntry & { message: AssistantMessage };
  results: MessageEntry[];
  recordIds: string[];
}

type Result = MessageEntry & { message: ToolResultMessage };

const NOTIFICATION = /^<(task-notification|teammate-message)\b/;

/** Builds the tree from records in file order. Entry ids differ from record ids, which all become aliases. */
export class Transcript {
  readonly #items: (SessionEntry | Reply)[] = [];
  readonly #aliases = new Map<string, string | null>();
  readonly #labels = new Map<string, string>();
  readonly #replies = new Map<string, Reply>();
  readonly #calls = new Map<string, { reply: Reply; name: string; timestamp: string }>();
  readonly #early: { result: Result; uuid: string }[] = [];
  readonly #parents = new Set<string | null>();
  readonly #parentOf = new Map<string, string | null>();
  /** The entry that holds a record's content. */
  readonly #holders = new Map<string, SessionEntry>();
  /** The summary that follows the last message which a compaction kept, by that message. */
  readonly #summaryAfter = new Map<string | null, string>();
  /** The last message of the main agent, and of any sub-agent, by `isSidechain`. */
  readonly #latest = new Map<boolean, string>();
  /**
   * For each missing parent, its stand-in: the same agent's last message. The previous record may be another agent's.
   */
  readonly #standIns = new Map<string, string | null>();
  readonly #tally: Tally;
  #leafId: string | undefined;
  /** Of the compaction whose summary is still to come. */
  #boundary: { tokensBefore: number; kept: string[] } | undefined;

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  has(uuid: string): boolean {
    return this.#aliases.has(uuid);
  }

  goTo(uuid: string): void {
    if (this.has(uuid)) this.#leafId = uuid;
  }

  add(record: TreeRecord): void {
    const { type, uuid } = record;
    if (this.has(uuid)) {
      this.#tally.add("Repeated records skipped");
      return;
    }
    const written = record.subtype === "compact_boundary" ? this.#openBoundary(record) : (record.parentUuid ?? null);
    const parentId = this.#summaryAfter.get(written) ?? written;
    const place = { id: `e-${uuid}`, parentId, timestamp: isoTime(record.timestamp) };
    this.#aliases.set(uuid, parentId);
    this.#parents.add(parentId);
    this.#parentOf.set(uuid, parentId);
    const isSidechain = Boolean(record.isSidechain);
    if (parentId && !this.has(parentId) && !this.#standIns.has(parentId)) {
      this.#standIns.set(parentId, this.#latest.get(isSidechain) ?? null);
    }
    if (record.message) this.#latest.set(isSidechain, uuid);

    if (record.attachment?.type === "queued_command") {
      this.#addPrompt(record, this.#known(record.attachment.prompt), place, true);
    } else if (type === "user" || type === "assistant") {
      if (!record.message) this.#tally.add("Records that could not be read, skipped");
      else if (type === "user") this.#addUser(record, place);
      else this.#addReplyLine(record, place);
      // A record written after its child is no leaf.
      if (!record.isSidechain && !this.#parents.has(uuid)) this.#leafId = uuid;
    } else if (record.message && type !== "system") this.#tally.add("Records that could not be read, skipped");
  }

  finish(): Pick<Conversation, "entries" | "aliases" | "labels" | "leafId"> {
    for (const { result, uuid } of this.#early) if (!this.#pair(result, uuid)) this.#keep(result, uuid);
    const entries = this.#items.flatMap((item) => ("entry" in item ? this.#chain(item) : item));
    for (const [uuid, standIn] of this.#standIns) {
      if (this.has(uuid)) continue;
      this.#aliases.set(uuid, standIn);
      this.#tally.add("Missing parents bridged in file order");
    }
    return { entries, aliases: this.#aliases, labels: this.#labels, leafId: this.#leafId };
  }

  /** Gives the boundary's parent. The messages that it keeps must lie on the path to it. */
  #openBoundary({ compactMetadata: metadata, parentUuid, logicalParentUuid }: TreeRecord): string | null {
    const { preservedMessages: list, preservedSegment: ends } = metadata ?? {};
    const named = list?.uuids ?? (ends ? this.#between(ends.headUuid, ends.tailUuid) : []);
    const kept = named.filter((uuid) => this.has(uuid));
    this.#boundary = { tokensBefore: metadata?.preTokens ?? 0, kept };
    return kept.at(-1) ?? parentUuid ?? logicalParentUuid ?? this.#leafId ?? null;
  }

  /** Both included. Empty if the tail does not descend from the head. */
  #between(head: string, tail: string): string[] {
    const passed = new Set<string>();
    for (let uuid: string | null | undefined = tail; uuid && !passed.has(uuid); uuid = this.#parentOf.get(uuid)) {
      passed.add(uuid);
      if (uuid === head) return [...passed].reverse();
    }
    return [];
  }

  #addSummary(uuid: string, summary: string, place: EntryPlace): void {
    const { tokensBefore = 0, kept = [] } = this.#boundary ?? {};
    const firstKept = kept.map((keptId) => this.#holders.get(keptId)).find((entry) => entry?.type === "message");
    this.#keep(
      { type: "compaction", ...place, summary, firstKeptEntryId: firstKept?.id ?? place.id, tokensBefore },
      uuid,
    );
    const last = kept.at(-1);
    if (last) this.#summaryAfter.set(last, uuid);
    this.#boundary = undefined;
  }

  #chain({ entry, results, recordIds }: Reply): SessionEntry[] {
    if (!entry.message.content.length) return [];
    let endId = entry.id;
    for (const result of results) {
      result.parentId = endId;
      endId = result.id;
    }
    for (const uuid of recordIds) this.#aliases.set(uuid, endId);
    return [entry, ...results];
  }

  #known(content: unknown): Block[] {
    const blocks = blocksOf(content);
    const known = blocks.filter((block) => block !== undefined);
    this.#tally.add("Content of a kind that Coppice cannot show, skipped", blocks.length - known.length);
    return known;
  }

  #keep(entry: SessionEntry, uuid: string): void {
    this.#items.push(entry);
    this.#aliases.set(uuid, entry.id);
    this.#holders.set(uuid, entry);
  }

  #addReplyLine(record: TreeRecord, place: EntryPlace): void {
    const model = record.message?.model ?? "";
    const content = replyContent(this.#known(record.message?.content));
    if (model === "<synthetic>" && textOf({ content }) === "No response requested.") return;
    const key = record.message?.id ?? record.uuid;
    let reply = this.#replies.get(key);
    if (!reply) {
      const stopReason = record.isApiErrorMessage || model === "<synthetic>" ? "error" : "stop";
      const message: AssistantMessage = { role: "assistant", content: [], model, stopReason };
      reply = { entry: { type: "message", ...place, message }, results: [], recordIds: [] };
      this.#replies.set(key, reply);
      this.#items.push(reply);
    } else if (reply.entry.parentId === record.uuid) reply.entry.parentId = place.parentId;

    const { message } = reply.entry;
    reply.recordIds.push(record.uuid);
    if (content.length) this.#holders.set(record.uuid, reply.entry);
    if (!reply.results.length) reply.entry.timestamp = place.timestamp;
    const usage = usageOf(record);
    if (usage && usage.output >= (message.usage?.output ?? 0)) message.usage = usage;
    if (record.message?.stop_reason === "max_tokens" && message.stopReason === "stop") message.stopReason = "length";
    for (const block of content) {
      message.content.push(block);
      if (block.type !== "toolCall") continue;
      message.stopReason = "toolUse";
      this.#calls.set(block.id, { reply, name: block.name, timestamp: place.timestamp });
    }
  }

  #addUser(record: TreeRecord, place: EntryPlace): void {
    const blocks = this.#known(record.message?.content);
    if (record.isCompactSummary) {
      this.#addSummary(record.uuid, textOf({ content: textAndImages(blocks, (text) => text) }), place);
      return;
    }
    const results = blocks.filter((block) => block.type === "tool_result");
    // A prompt in the same record goes after the results and takes the record's id, so the results need another.
    const resultsId = `results-${record.uuid}`;
    for (const [index, block] of results.entries()) {
      const message: ToolResultMessage = {
        role: "toolResult",
        toolCallId: block.tool_use_id,
        toolName: "",
        content: textAndImages(this.#known(block.content ?? []), resultText),
        details: results.length === 1 ? detailsOf(record) : undefined,
        isError: block.is_error ?? false,
      };
      const result: Result = { type: "message", ...place, id: `${place.id}-${index}`, message };
      if (!this.#pair(result, resultsId)) this.#early.push({ result, uuid: resultsId });
    }
    if (results.length) this.#aliases.set(record.uuid, resultsId);
    if (results.length === blocks.length) return;
    this.#addPrompt(record, blocks, results.length ? { ...place, parentId: resultsId } : place, results.length > 0);
  }

  #pair(result: Result, uuid: string): boolean {
    const call = this.#calls.get(result.message.toolCallId);
    if (!call) return false;
    const durationMs = Date.parse(result.timestamp) - Date.parse(call.timestamp);
    if (durationMs >= 0) result.message.durationMs = durationMs;
    result.message.toolName = call.name;
    call.reply.results.push(result);
    call.reply.recordIds.push(uuid);
    return true;
  }

  #addPrompt(record: TreeRecord, blocks: readonly Block[], place: EntryPlace, isSteering: boolean): void {
    const content = record.isMeta ? [] : textAndImages(blocks, typedText);
    if (!content.length) {
      this.#tally.add("Claude Code's own notes and command output, left out");
      return;
    }
    // Keep messages from other agents, labelled with their sender, since the reply makes no sense without them.
    if (record.isSidechain) content.unshift(senderLine("the main agent"));
    else if (NOTIFICATION.test(textOf({ content }))) content.unshift(senderLine("Claude Code"));
    if (record.isSidechain && place.parentId === null) this.#labels.set(place.id, "Sub-agent");
    const message: UserMessage = { role: "user", content, ...(isSteering && { steering: true }) };
    this.#keep({ type: "message", ...place, message }, record.uuid);
  }
}
