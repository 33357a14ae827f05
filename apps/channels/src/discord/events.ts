import { InteractionType, MessageType } from "discord-api-types/v10";
import * as z from "zod";

const Id = z.string().regex(/^\d+$/);
const User = z.object({ id: Id });

/** What a person wrote. A notice or a bot's message does not pass. */
export const Message = z.object({
  type: z.literal([MessageType.Default, MessageType.Reply]),
  id: Id,
  channel_id: Id,
  guild_id: Id.optional(),
  author: User.extend({ bot: z.literal(false).optional() }),
  content: z.string(),
  mentions: z.array(User).default([]),
  attachments: z.array(z.object({ filename: z.string(), url: z.url() })).default([]),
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

/** Less the bot's name. Nothing if it is not meant for the bot, which Discord then gives no text. */
export function wordsOf({ guild_id, mentions, content }: Message, bot: Bot): string | undefined {
  if (guild_id && !mentions.some(({ id }) => id === bot.id)) return undefined;
  return content.replace(new RegExp(`<@!?${bot.id}> ?`, "g"), "").trim();
}
