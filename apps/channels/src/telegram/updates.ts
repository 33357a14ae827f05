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
  media_group_id: z.string().optional(),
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
export type Updates = z.infer<typeof Updates>;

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

/** What a user sent at once. Each file of an album is a message of its own, and as a rule one has the caption. */
export type Post = [Message, ...Message[]];

export function postsOf(updates: Updates): Post[] {
  const posts = new Map<string | number, Post>();
  for (const { update_id, message } of updates) {
    if (!message) continue;
    const key = message.media_group_id ? `${message.chat.id}/${message.media_group_id}` : update_id;
    const known = posts.get(key);
    posts.set(key, known ? [...known, message] : [message]);
  }
  return [...posts.values()];
}

export function filesOf(message: Message): { id: string; name: string }[] {
  const { message_id: number, document, audio, video, voice, photo } = message;
  const byExtension = { bin: document, mp3: audio, mp4: video, ogg: voice, jpg: photo?.at(-1) };
  return Object.entries(byExtension).flatMap(([extension, file]) =>
    file ? { id: file.file_id, name: file.file_name ?? `message-${number}.${extension}` } : [],
  );
}

/** The text less the bot's name, and whether it is meant for the bot. */
export function wordsOf(post: Post, bot: Bot): { text: string; isAddressed: boolean } {
  const [message] = post;
  const typed = post.flatMap(({ text, caption }) => text ?? caption ?? []).join("\n");
  const text = typed.replace(new RegExp(`(?<=^/\\w+|^|\\W)@${bot.username}\\b ?`, "gi"), "");
  const isAnswer = message.reply_to_message?.from?.id === bot.id;
  const isCommand = /^\/\w+$/.test(typed);
  return { text: text.trim(), isAddressed: placeOf(message).isPrivate || text !== typed || isAnswer || isCommand };
}
