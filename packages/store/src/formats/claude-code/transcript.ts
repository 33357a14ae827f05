import {
  type AssistantMessage,
  type MessageEntry,
  type SessionEntry,
  senderLine,
  type ToolResultMessage,
  textOf,
  type UserMessage,
} from "@coppice/protocol";
import type { Conversation } from "../format.ts";
import { isoTime } from "../reading.ts";
import type { Tally } from "../tally.ts";
import { detailsOf, replyContent, resultText, textAndImages, typedText, usageOf } from "./content.ts";
import { type Block, blocksOf, type TreeRecord } from "./records.ts";

/** A reply's lines and results hang under one another in many ways. They become one chain, and all stand for its end. */
interface Reply {
  entry: MessageEntry & { message: AssistantMessage };
  results: MessageEntry[];
  recordIds: string[];
}

type Result = MessageEntry & { message: ToolResultMessage };
type Place = Pick<SessionEntry, "id" | "parentId" | "timestamp">;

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
  readonly #tally: Tally;
  #leafId: string | undefined;
  #tokensBefore = 0;

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  has(uuid: string): boolean {
    return this.#aliases.has(uuid);
  }

  add(record: TreeRecord): void {
    const { type, uuid } = record;
    if (this.has(uuid)) {
      this.#tally.add("Repeated records skipped");
      return;
    }
    const isBoundary = record.subtype === "compact_boundary";
    const parentId = record.parentUuid ?? (isBoundary ? (record.logicalParentUuid ?? this.#leafId) : null) ?? null;
    const place = { id: `e-${uuid}`, parentId, timestamp: isoTime(record.timestamp) };
    this.#aliases.set(uuid, parentId);
    this.#parents.add(parentId);
    if (isBoundary) this.#tokensBefore = record.compactMetadata?.preTokens ?? 0;

    if (record.attachment?.type === "queued_command") {
      this.#addPrompt(record, this.#known(record.attachment.prompt), place, true);
    } else if (type === "user" || type === "assistant") {
      if (!record.message) this.#tally.add("Records that could not be read, skipped");
      else if (type === "user") this.#addUser(record, place);
      else this.#addReplyLine(record, place);
      // A record written after its child is no leaf.
      if (!record.isSidechain && !this.#parents.has(uuid)) this.#leafId = uuid;
    }
  }

  finish(): Pick<Conversation, "entries" | "aliases" | "labels" | "leafId"> {
    for (const { result, uuid } of this.#early) if (!this.#pair(result, uuid)) this.#keep(result, uuid);
    const entries = this.#items.flatMap((item) => ("entry" in item ? this.#chain(item) : item));
    return { entries, aliases: this.#aliases, labels: this.#labels, leafId: this.#leafId };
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
  }

  #addReplyLine(record: TreeRecord, place: Place): void {
    const model = record.message?.model ?? "";
    const content = replyContent(this.#known(record.message?.content));
    if (model === "<synthetic>" && textOf({ content }) === "No response requested.") return;
    const key = record.message?.id ?? record.uuid;
    let reply = this.#replies.get(key);
    if (!reply) {
      const isError = record.isApiErrorMessage || model === "<synthetic>";
      const message: AssistantMessage = {
        role: "assistant",
        content: [],
        model,
        stopReason: isError ? "error" : "stop",
      };
      reply = { entry: { type: "message", ...place, message }, results: [], recordIds: [] };
      this.#replies.set(key, reply);
      this.#items.push(reply);
    } else if (reply.entry.parentId === record.uuid) reply.entry.parentId = place.parentId;

    const { message } = reply.entry;
    reply.recordIds.push(record.uuid);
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

  #addUser(record: TreeRecord, place: Place): void {
    const blocks = this.#known(record.message?.content);
    if (record.isCompactSummary) {
      const summary = textOf({ content: textAndImages(blocks, (text) => text) });
      const fields = { summary, firstKeptEntryId: place.id, tokensBefore: this.#tokensBefore };
      this.#keep({ type: "compaction", ...place, ...fields }, record.uuid);
      return;
    }
    const results = blocks.filter((block) => block.type === "tool_result");
    // A prompt beside results goes after them, so they stand for another id than the record's.
    const resultsId = `results-${record.uuid}`;
    for (const [index, block] of results.entries()) {
      const message: ToolResultMessage = {
        role: "toolResult",
        toolCallId: block.tool_use_id,
        toolName: "",
        content: textAndImages(this.#known(block.content), resultText),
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

  #addPrompt(record: TreeRecord, blocks: readonly Block[], place: Place, isSteering: boolean): void {
    const content = record.isMeta ? [] : textAndImages(blocks, typedText);
    if (!content.length) {
      this.#tally.add("Claude Code's own notes and command output, left out");
      return;
    }
    // A reply makes no sense without these, so they stay, and say who wrote them.
    if (record.isSidechain) content.unshift(senderLine("the main agent"));
    else if (NOTIFICATION.test(textOf({ content }))) content.unshift(senderLine("Claude Code"));
    if (record.isSidechain && place.parentId === null) this.#labels.set(place.id, "Sub-agent");
    const message: UserMessage = { role: "user", content, ...(isSteering && { steering: true }) };
    this.#keep({ type: "message", ...place, message }, record.uuid);
  }
}
