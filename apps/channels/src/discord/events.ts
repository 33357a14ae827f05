import { InteractionType, MessageType } from "discord-api-types/v10";
import * as z from "zod";
import { forwarded, paragraphs } from "../markdown/writing.ts";
import { cannotRead } from "../platform.ts";

export const Id = z.string().regex(/^\d+$/);
const User = z.object({ id: Id });
const File = z.object({ filename: z.string(), url: z.url() });
const Body = z.object({ content: z.string().default(""), attachments: z.array(File).default([]) });
const Embed = z.object({ title: z.string().optional(), description: z.string().optional() });

export const Ready = z.object({ guilds: z.array(z.object({ id: Id })).default([]) });

/** Matches what a person wrote, and not a system notice or a bot's message. */
export const Message = Body.extend({
  type: z.literal([MessageType.Default, MessageType.Reply]),
  id: Id,
  channel_id: Id,
  guild_id: Id.optional(),
  author: User.extend({ bot: z.literal(false).optional() }),
  mentions: z.array(User).default([]),
  /** What it forwards. */
  message_snapshots: z.array(z.object({ message: Body.extend({ embeds: z.array(Embed).default([]) }) })).default([]),
  sticker_items: z.unknown().optional(),
  poll: z.unknown().optional(),
});
export type Message = z.infer<typeof Message>;

/** It has a `member` on a server, and a `user` in a private chat. */
export const Press = z.object({
  type: z.literal(InteractionType.MessageComponent),
  id: Id,
  token: z.string(),
  channel_id: Id,
  member: z.object({ user: User }).optional(),
  user: User.optional(),
  data: z.object({ custom_id: z.string() }),
});
export type Press = z.infer<typeof Press>;

export const Bot = User.extend({ username: z.string() });
export type Bot = z.infer<typeof Bot>;

/** Discord gives the bot no text of any other message. */
export function isMeantFor(bot: Bot, { guild_id, mentions }: Message): boolean {
  return !guild_id || mentions.some(({ id }) => id === bot.id);
}

/** The text is without the mention of the bot. */
export function contentOf(
  message: Message,
  bot: Bot,
): { text: string; files: z.infer<typeof File>[]; refusal?: string } {
  const snapshots = message.message_snapshots.map((snapshot) => snapshot.message);
  const text = paragraphs([
    message.content.replace(new RegExp(`<@!?${bot.id}> ?`, "g"), "").trim(),
    ...snapshots.map(({ content, embeds }) =>
      forwarded(paragraphs([content, ...embeds.flatMap(({ title, description }) => [title, description])])),
    ),
  ]);
  const files = [message, ...snapshots].flatMap(({ attachments }) => attachments);
  if (message.poll) return { text, files, refusal: cannotRead("a poll") };
  const other = message.sticker_items ? "a sticker" : snapshots.length > 0 && "what you forwarded";
  return { text, files, refusal: other && !text && !files.length ? cannotRead(other) : undefined };
}
