import * as z from "zod";
import type { Place } from "./chat.ts";

const SLACK_HOST = /^https:\/\/[\w.-]+\.slack\.com$/;
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

const File = z.object({ name: z.string().default("file"), url_private_download: z.url().optional() });
export type File = z.infer<typeof File>;

/** What a person wrote. An edit, a notice or a bot's message does not pass. */
export const Message = z.object({
  type: z.enum(["message", "app_mention"]),
  subtype: z.enum(["file_share", "thread_broadcast"]).optional(),
  bot_id: z.null().optional(),
  user: z.string(),
  channel: z.string(),
  channel_type: z.string().optional(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  text: z.string().default(""),
  files: z.array(File).default([]),
});
export type Message = z.infer<typeof Message>;

export const Press = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }),
  actions: z.tuple([z.object({ value: z.string() })]),
});
export type Press = z.infer<typeof Press>;

export const Bot = z.object({ user: z.string(), user_id: z.string().regex(/^\w+$/) });
export type Bot = z.infer<typeof Bot>;

/** Behind a relay too, a file's address is Slack's own. */
export function isKeptBySlack(url: string, apiUrl?: string): boolean {
  const { origin } = new URL(url);
  return SLACK_HOST.test(origin) || (apiUrl !== undefined && origin === new URL(apiUrl).origin);
}

/** In a channel, the bot answers in the message's thread. */
export function placeOf({ channel, channel_type, ts, thread_ts }: Message): Place {
  return { channel, thread_ts: thread_ts ?? (channel_type === "im" ? undefined : ts) };
}

export function placeOfPress({ channel, message: { ts, thread_ts } }: Press): Place {
  // A message that has replies names itself as their thread.
  return { channel: channel.id, thread_ts: thread_ts === ts ? undefined : thread_ts };
}

/** Slack makes `<https://a.com|a.com>` of what was typed as `a.com`. */
function asTyped(_all: string, target: string, label?: string): string {
  if (/^[@#!]/.test(target)) return label ?? target;
  return label === undefined ? target : target.endsWith(label) ? label : `${label} (${target})`;
}

/** The text as it was typed, less the bot's name, and whether it is meant for the bot. */
export function wordsOf(message: Message, bot: Bot): { text: string; isAddressed: boolean } {
  const rest = message.text.replace(new RegExp(`<@${bot.user_id}(\\|[^>]*)?> ?`, "g"), "");
  const text = rest
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, asTyped)
    .replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
  return { text: text.trim(), isAddressed: message.channel_type === "im" || rest !== message.text };
}
