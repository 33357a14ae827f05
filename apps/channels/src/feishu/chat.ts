import type { Client } from "@larksuiteoapi/node-sdk";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Chat, Outgoing } from "../platform.ts";
import { StreamingOver } from "./api.ts";
import { cardOf, TEXT_ID } from "./card.ts";
import { asCardMarkdown } from "./markup.ts";

export interface Place {
  chatId: string;
  /** The message that a thread hangs from. */
  rootId?: string;
}

const Made = z.object({ card_id: z.string() });
const Sent = z.object({ message_id: z.string() });
const Uploaded = z.object({ file_key: z.string() });

/** Only a card that was made apart from its message can stream, and it is then changed by its own id. */
class StreamingCard {
  #sequence = 0;
  #isStreaming = true;

  constructor(
    private readonly cardkit: Client["cardkit"]["v1"],
    readonly id: string,
  ) {}

  async show(message: Outgoing): Promise<void> {
    if (this.#isStreaming) {
      try {
        if (message.isDraft) return await this.#type(message.markdown);
        await this.#endStreaming();
      } catch (error) {
        if (!(error instanceof StreamingOver)) throw error;
      }
      this.#isStreaming = false;
    }
    const card = { type: "card_json", data: cardOf({ ...message, isDraft: false }) } as const;
    await this.cardkit.card.update({ path: { card_id: this.id }, data: { card, sequence: ++this.#sequence } });
  }

  /** It takes the whole text, and types what is new. */
  async #type(markdown: string): Promise<void> {
    const data = { content: asCardMarkdown(markdown), sequence: ++this.#sequence };
    await this.cardkit.cardElement.content({ path: { card_id: this.id, element_id: TEXT_ID }, data });
  }

  async #endStreaming(): Promise<void> {
    const data = { settings: JSON.stringify({ config: { streaming_mode: false } }), sequence: ++this.#sequence };
    await this.cardkit.card.settings({ path: { card_id: this.id }, data });
  }
}

/** By their messages. */
const streamingCards = new LRUCache<string, StreamingCard>({ max: 1000 });

export function chatAt({ im, cardkit }: Client, { chatId, rootId }: Place): Chat {
  async function post(msg_type: "interactive" | "file", content: string): Promise<string> {
    const { data } = await (rootId
      ? im.v1.message.reply({ path: { message_id: rootId }, data: { msg_type, content, reply_in_thread: true } })
      : im.v1.message.create({
          params: { receive_id_type: "chat_id" },
          data: { receive_id: chatId, msg_type, content },
        }));
    return Sent.parse(data).message_id;
  }

  return {
    id: rootId ? `${chatId}/${rootId}` : chatId,
    intervalMs: 1000,
    showsDrafts: true,
    async send(message) {
      const card = cardOf(message, rootId);
      if (!message.isDraft) return post("interactive", card);
      const { card_id } = Made.parse((await cardkit.v1.card.create({ data: { type: "card_json", data: card } })).data);
      const id = await post("interactive", JSON.stringify({ type: "card", data: { card_id } }));
      streamingCards.set(id, new StreamingCard(cardkit.v1, card_id));
      return id;
    },
    async edit(message_id, message) {
      const streaming = streamingCards.get(message_id);
      if (streaming) return streaming.show(message);
      const content = cardOf({ ...message, isDraft: false }, rootId);
      await im.v1.message.patch({ path: { message_id }, data: { content } });
    },
    async remove(message_id) {
      await im.v1.message.delete({ path: { message_id } });
    },
    async sendFile(file_name, bytes) {
      const uploaded = await im.v1.file.create({ data: { file_type: "stream", file_name, file: Buffer.from(bytes) } });
      await post("file", JSON.stringify(Uploaded.parse(uploaded)));
    },
  };
}
