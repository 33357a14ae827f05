import {
  type AgentMessage,
  compiled,
  type Image,
  isImageType,
  MAX_JSON_DEPTH,
  SessionEntry,
  type Text,
  type ToolCall,
} from "@coppice/protocol";
import { isDeeperThan, now } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import { type Conversation, isoTime, type Tally } from "./format.ts";

const entrySchema = compiled(SessionEntry);

function keepRaw(call: ToolCall): void {
  try {
    call.rawArguments = JSON.stringify(call.arguments);
  } catch {
    call.rawArguments = "(nested too deep to be written out)";
  }
  call.arguments = {};
}

/** Replaces an image that providers cannot take, since they would refuse every request on a path that holds it. */
export function sendable(block: Text | Image, tally: Tally): Text | Image {
  if (block.type === "text") return block;
  const isBase64 = block.data !== "" && !/[^A-Za-z0-9+/=]/.test(block.data);
  const mimeType = block.mimeType === "image/jpg" ? "image/jpeg" : block.mimeType;
  if (isBase64 && isImageType(mimeType)) return { ...block, mimeType };
  tally.add("Images that are damaged, or are no PNG, JPEG, GIF or WebP, replaced by a note");
  return { type: "text", text: "[An image that was not imported]" };
}

/** Drops references to the source's provider and files: they mean nothing here, and cannot be trusted. */
function cleanMessage(message: AgentMessage, tally: Tally): void {
  if (message.role !== "assistant") message.content = message.content.map((block) => sendable(block, tally));
  if (message.role === "user") {
    tally.add("Uploaded files that are not part of the file", message.uploads?.length ?? 0);
    delete message.uploads;
  } else if (message.role === "toolResult") {
    delete message.details?.artifacts;
    delete message.details?.memory;
  } else {
    delete message.replay;
    for (const block of message.content) {
      if (block.type !== "toolCall" || !isDeeperThan(MAX_JSON_DEPTH, block.arguments)) continue;
      keepRaw(block);
      tally.add("Tool calls whose arguments are nested too deep, kept as text");
    }
  }
}

/** A copy that is safe to store, or undefined if the entry is not valid. */
function cleanEntry(source: SessionEntry, tally: Tally): SessionEntry | undefined {
  const entry = entrySchema().safeParse(source).data;
  if (entry?.type === "message") cleanMessage(entry.message, tally);
  return entry;
}

/** A conversation whose entries are valid, dated, and each after its parent. */
export interface SoundConversation extends Omit<Conversation, "aliases"> {
  createdAt: string;
  leafId: string | null;
}

class TreeRepair {
  readonly ordered: SessionEntry[] = [];
  readonly byId = new Map<string, SessionEntry>();
  readonly #placed = new Set<SessionEntry>();
  readonly #aliases: Map<string, string | null>;
  readonly #toolNames = new Map<string, string>();

  constructor(
    aliases: Conversation["aliases"],
    private readonly createdAt: string,
    private readonly tally: Tally,
  ) {
    this.#aliases = new Map(aliases);
  }

  take(source: SessionEntry): void {
    const entry = cleanEntry(source, this.tally);
    if (!entry) {
      this.#aliases.set(source.id, source.parentId ?? null);
      this.tally.add("Malformed entries skipped");
    } else if (this.byId.has(entry.id)) this.tally.add("Entries written twice, of which the first was kept");
    else this.byId.set(entry.id, entry);
  }

  /** The entry that stands for an id. If its aliases lead to no entry, the last alias is given. */
  resolve(start: string | null): string | null {
    if (start === null || this.byId.has(start)) return start;
    const passed = new Set<string>();
    let id: string | null = start;
    while (id !== null && !this.byId.has(id) && this.#aliases.has(id) && !passed.has(id)) {
      passed.add(id);
      id = this.#aliases.get(id) ?? null;
    }
    for (const alias of passed) this.#aliases.set(alias, id);
    return id;
  }

  link(entry: SessionEntry, previousId: string | null): void {
    const parentId = this.resolve(entry.parentId);
    if (parentId === null || this.byId.has(parentId)) {
      entry.parentId = parentId;
      return;
    }
    // Other children of the missing parent get the same new one, so they stay siblings.
    this.#aliases.set(parentId, previousId);
    entry.parentId = previousId;
    this.tally.add("Missing parents bridged in file order");
  }

  /** Places an entry, after those of its ancestors that the file has later. */
  place(entry: SessionEntry): void {
    const waiting = new Set<SessionEntry>();
    let next: SessionEntry | undefined = entry;
    while (next && !this.#placed.has(next) && !waiting.has(next)) {
      waiting.add(next);
      next = this.#parentOf(next);
    }
    const chain = [...waiting];
    if (next && waiting.has(next)) {
      next.parentId = this.ordered.at(-1)?.id ?? null;
      chain.length = chain.indexOf(next) + 1;
      this.tally.add("Circles of parents cut");
    }
    for (const link of chain.reverse()) this.#append(link);
  }

  #parentOf({ parentId }: SessionEntry): SessionEntry | undefined {
    return parentId === null ? undefined : this.byId.get(parentId);
  }

  #append(entry: SessionEntry): void {
    this.#placed.add(entry);
    this.ordered.push(entry);
    entry.timestamp = isoTime(entry.timestamp) || (this.#parentOf(entry)?.timestamp ?? this.createdAt);
    if (entry.type === "compaction") entry.firstKeptEntryId = this.resolve(entry.firstKeptEntryId) ?? entry.id;
    if (entry.type === "branch_summary") entry.fromId = this.resolve(entry.fromId) ?? entry.id;
    if (entry.type !== "message") return;
    const { message } = entry;
    if (message.role === "toolResult") message.toolName ||= this.#toolNames.get(message.toolCallId) ?? "unknown";
    for (const block of message.content) if (block.type === "toolCall") this.#toolNames.set(block.id, block.name);
  }
}

export async function repair({ aliases, ...source }: Conversation, tally: Tally): Promise<SoundConversation> {
  const firstTime = source.entries.find(({ timestamp }) => timestamp)?.timestamp;
  const createdAt = isoTime(source.createdAt) || isoTime(firstTime) || now();
  const tree = new TreeRepair(aliases, createdAt, tally);
  for await (const slice of inSlices(source.entries)) for (const entry of slice) tree.take(entry);
  const inFileOrder = [...tree.byId.values()];
  let lastId: string | null = null;
  for await (const slice of inSlices(inFileOrder)) {
    for (const entry of slice) {
      tree.link(entry, lastId);
      lastId = entry.id;
    }
  }
  for await (const slice of inSlices(inFileOrder)) for (const entry of slice) tree.place(entry);

  let leafId = source.leafId === undefined ? lastId : tree.resolve(source.leafId);
  if (leafId !== null && !tree.byId.has(leafId)) {
    leafId = lastId;
    tally.add("Conversations whose current entry is missing, opened at their last");
  }
  const labels = new Map([...(source.labels ?? [])].map(([id, label]) => [tree.resolve(id) ?? id, label]));
  return { ...source, createdAt, leafId, labels, entries: tree.ordered };
}
