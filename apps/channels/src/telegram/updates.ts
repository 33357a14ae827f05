import * as z from "zod";
import type { Place } from "./chat.ts";

const User = z.object({ id: z.number(), is_bot: z.boolean().optional() });
const File = z.object({ file_id: z.string(), file_name: z.string().optional() });

const Message = z.object({
  message_id: z.number(),
  chat: z.object({ id: z.number(), type: z.string() }),
  message_thread_id: z.number().optional(),
  is_topic_message: z.boolean().optional(),
  from: User.optional(),
  reply_to_message: z.object({ from: User.optional() }).optional(),
  text: z.string().optional(),
  caption: z.string().optional(),
  document: File.optional(),
  audio: File.optional(),
  video: File.optional(),
  voice: File.optional(),
  /** One picture in several sizes, the largest last. */
  photo: z.array(File).optional(),
});
export type Message = z.infer<typeof Message>;

const Press = z.object({ id: z.string(), from: User, data: z.string(), message: Message });
export type Press = z.infer<typeof Press>;

/** An update of another kind is passed over, and confirmed like any other. */
export const Updates = z.array(
  z.object({
    update_id: z.number(),
    message: Message.optional().catch(undefined),
    callback_query: Press.optional().catch(undefined),
  }),
);

export const Bot = z.object({ id: z.number(), username: z.string().regex(/^\w+$/) });
export type Bot = z.infer<typeof Bot>;

export function placeOf({ chat, is_topic_message, message_thread_id }: Message): Place {
  // Outside a forum, a reply has a thread's id too.
  return {
    chatId: chat.id,
    topicId: is_topic_message ? message_thread_id : undefined,
    isPrivate: chat.type === "private",
  };
}

export function filesOf(message: Message): { id: string; name: string }[] {
  const { message_id: number, document, audio, video, voice, photo } = message;
  const byExtension = { bin: document, mp3: audio, mp4: video, ogg: voice, jpg: photo?.at(-1) };
  return Object.entries(byExtension).flatMap(([extension, file]) =>
    file ? { id: file.file_id, name: file.file_name ?? `message-${number}.${extension}` } : [],
  );
}

/** The text less the bot's name, and whether it is meant for the bot. */
export function wordsOf(message: Message, bot: Bot): { text: string; isAddressed: boolean } {
  const typed = message.text ?? message.caption ?? "";
  const text = typed.replace(new RegExp(`(?<=^/\\w+|^|\\W)@${bot.username}\\b ?`, "gi"), "");
  const isAnswer = message.reply_to_message?.from?.id === bot.id;
  const isCommand = /^\/\w+$/.test(typed);
  return { text: text.trim(), isAddressed: placeOf(message).isPrivate || text !== typed || isAnswer || isCommand };
}
