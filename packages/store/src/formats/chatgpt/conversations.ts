import { setImmediate } from "node:timers/promises";
import { CoppiceError, messageOf } from "@coppice/protocol";
import { JSONParser } from "@streamparser/json";
import type { Conversation, Unreadable } from "../format.ts";
import type { Tally } from "../tally.ts";
import type { ImageFinder } from "./content.ts";
import { EntryBuilder, timeOf } from "./entries.ts";
import { Heading, Tree } from "./schema.ts";
import { walk } from "./walk.ts";

/** A conversation is held in memory whole. This much of its text, and as much of its images. */
export const MAX_CONVERSATION_BYTES = 128 * 2 ** 20;

export interface ConversationFile {
  name: string;
  open(): Promise<AsyncIterable<Uint8Array>>;
  /** Gives a finder for one conversation. */
  images(): ImageFinder;
}

async function* elementsOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<unknown> {
  const parser = new JSONParser({ paths: ["$.*"], keepStack: false });
  const elements: unknown[] = [];
  let failure: Error | undefined;
  let heldBytes = 0;
  parser.onValue = ({ value }) => elements.push(value);
  parser.onError = (error) => {
    failure ??= error;
  };
  for await (const chunk of chunks) {
    parser.write(chunk);
    heldBytes = elements.length ? 0 : heldBytes + chunk.length;
    yield* elements.splice(0);
    if (failure) throw failure;
    if (heldBytes > MAX_CONVERSATION_BYTES) throw new Error(`It is over ${MAX_CONVERSATION_BYTES / 2 ** 20} MiB`);
    await setImmediate();
  }
  if (!parser.isEnded) throw new Error("The file is cut short");
}

async function conversationOf(
  value: unknown,
  place: string,
  findImage: ImageFinder,
  tally: Tally,
): Promise<Conversation | Unreadable> {
  const { id, conversation_id, title, create_time, default_model_slug } = Heading.parse(value);
  const tree = Tree.safeParse(value).data;
  if (!tree) return { failure: `${place}${title ? ` ("${title.slice(0, 100)}")` : ""} has no "mapping" of messages.` };

  const builder = new EntryBuilder(default_model_slug ?? "chatgpt", findImage, tally);
  for (const node of walk(tree, tally)) await builder.add(node);
  const { entries } = builder;
  const leafId = builder.entryIdOf(tree.current_node);
  if (leafId === undefined && entries.length)
    tally.add("Conversations opened at their last message, as none is marked");
  const key = conversation_id ?? id ?? `${create_time}:${entries[0]?.id}`;
  return { key, title, createdAt: timeOf(create_time) || undefined, leafId: leafId ?? undefined, entries };
}

/** One conversation at a time. Broken JSON ends this file, and keeps what came before. */
export async function* readConversations(
  file: ConversationFile,
  tally: Tally,
): AsyncGenerator<Conversation | Unreadable> {
  let number = 1;
  const place = (): string => `Conversation ${number} of ${file.name}`;
  try {
    for await (const value of elementsOf(await file.open())) {
      yield await conversationOf(value, place(), file.images(), tally);
      number++;
    }
  } catch (error) {
    if (error instanceof CoppiceError) throw error;
    const cause = messageOf(error).slice(0, 200);
    yield { failure: `${place()} could not be read, nor any after it there. Download the export again. (${cause})` };
  }
}
