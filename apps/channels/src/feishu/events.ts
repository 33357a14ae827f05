import { asCodeBlock, parseJson } from "@coppice/protocol";
import * as z from "zod";
import { linked, paragraphs } from "../markdown/writing.ts";
import { cannotRead } from "../platform.ts";
import type { Place } from "./chat.ts";

/** It becomes part of an address. */
const Id = z.string().regex(/^[\w-]+$/);
const optionalId = Id.optional().catch(undefined);

export const BotInfo = z.object({ bot: z.object({ open_id: z.string(), app_name: z.string().default("the bot") }) });

/** Matches what a person wrote, and not another bot's message. */
export const Received = z.object({
  sender: z.object({ sender_type: z.literal("user"), sender_id: z.object({ open_id: z.string() }) }),
  message: z.object({
    message_id: Id,
    chat_id: Id,
    root_id: optionalId,
    thread_id: optionalId,
    chat_type: z.string(),
    message_type: z.string(),
    content: z.string(),
    mentions: z.array(z.object({ key: z.string(), name: z.string(), id: z.object({ open_id: optionalId }) })).catch([]),
  }),
});
type Message = z.infer<typeof Received>["message"];

export const Press = z.object({
  operator: z.object({ open_id: z.string() }),
  context: z.object({ open_chat_id: Id }),
  action: z.object({ value: z.object({ data: z.string(), rootId: optionalId }) }),
});

/** A message's content, or a piece of a rich one. */
const Piece = z.object({
  tag: z.string().optional(),
  text: z.string().default(""),
  href: z.string().optional(),
  language: z.string().optional(),
  user_id: z.string().optional(),
  user_name: z.string().optional(),
  emoji_type: z.string().optional(),
  image_key: optionalId,
  file_key: optionalId,
  file_name: z.string().optional(),
});
type Piece = z.infer<typeof Piece>;
const Content = Piece.extend({ title: z.string().optional(), content: z.array(z.array(Piece)).default([]) });

const READABLE = ["text", "post", "image", "file", "media"];
const UNREADABLE: Record<string, string | undefined> = {
  sticker: "a sticker",
  audio: "a voice message",
  merge_forward: "messages that are forwarded together",
};

export interface Resource {
  type: "image" | "file";
  key: string;
  name: string;
}

/** In a group, the bot answers in the message's thread. A reply that only quotes has a root too, but no thread. */
export function placeOf({ chat_id: chatId, chat_type, message_id, root_id, thread_id }: Message): Place {
  if (thread_id) return { chatId, rootId: root_id ?? message_id };
  return { chatId, rootId: chat_type === "p2p" ? undefined : message_id };
}

export function isForBot({ chat_type, mentions }: Message, botId: string): boolean {
  return chat_type === "p2p" || mentions.some(({ id }) => id.open_id === botId);
}

/** A video has both keys, and its image is only the cover. */
function resourceOf({ file_key, file_name, image_key }: Piece): Resource[] {
  if (file_key) return [{ type: "file", key: file_key, name: file_name ?? "video.mp4" }];
  return image_key ? [{ type: "image", key: image_key, name: "photo.jpg" }] : [];
}

function pieceAsText({ tag, text, href, language, user_id = "", user_name, emoji_type }: Piece): string {
  if (tag === "at") return user_id.startsWith("@") ? user_id : `@${user_name ?? user_id}`;
  if (tag === "code_block") return asCodeBlock(text.replace(/\n$/, ""), language?.toLowerCase());
  return emoji_type ? `:${emoji_type}:` : href ? linked(text, href) : text;
}

/** The SDK's `normalize` would squeeze the indentation out of a message that mentions someone. */
export function contentOf(message: Message, botId: string): { text: string; files: Resource[]; refusal?: string } {
  const { message_type: type, mentions } = message;
  const body = READABLE.includes(type) ? Content.safeParse(parseJson(message.content)).data : undefined;
  if (!body) return { text: "", files: [], refusal: cannotRead(UNREADABLE[type] ?? "that kind of message") };
  const lines = body.content.map((pieces) => pieces.map(pieceAsText).join(""));
  const text = paragraphs([body.title, body.text, lines.join("\n")]).replace(/(@_user_\d+)( ?)/g, (all, key, gap) => {
    const mention = mentions.find((mention) => mention.key === key);
    return !mention ? all : mention.id.open_id === botId ? "" : `@${mention.name}${gap}`;
  });
  return { text: text.trim(), files: [body, ...body.content.flat()].flatMap(resourceOf) };
}
