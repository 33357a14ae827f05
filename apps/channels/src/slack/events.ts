import * as z from "zod";
import { forwarded, linked, paragraphs, tableOf } from "../markdown/writing.ts";
import type { Place } from "./chat.ts";

const SLACK_HOST = /^https:\/\/[\w.-]+\.slack\.com$/;
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

const File = z.object({ name: z.string().default("file"), url_private_download: z.url().optional() });
export type File = z.infer<typeof File>;

/** A table's cell is plain text, or rich text in nested elements. */
const Cell = z.object({
  type: z.string().optional(),
  text: z.string().optional(),
  value: z.union([z.string(), z.number()]).optional(),
  url: z.string().optional(),
  name: z.string().optional(),
  user_id: z.string().optional(),
  get elements() {
    return z.array(Cell).optional();
  },
});
type Cell = z.infer<typeof Cell>;
const Blocks = z.array(z.object({ rows: z.array(z.array(Cell.catch({}))).optional() }).catch({})).default([]);

/** A forwarded message, a pasted table or a link's preview. None of them is in the message's text. */
const Attached = z.object({
  is_share: z.boolean().optional(),
  is_msg_unfurl: z.boolean().optional(),
  author_name: z.string().optional(),
  text: z.string().default(""),
  files: z.array(File).default([]),
  blocks: Blocks,
});

/** Matches what a person wrote, and not an edit, a system notice or a bot's message. */
export const Message = z.object({
  type: z.enum(["message", "app_mention"]),
  subtype: z.enum(["file_share", "thread_broadcast", "me_message"]).optional(),
  bot_id: z.null().optional(),
  user: z.string(),
  channel: z.string(),
  channel_type: z.string().optional(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  text: z.string().default(""),
  files: z.array(File).default([]),
  blocks: Blocks,
  attachments: z.array(Attached).catch([]),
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

function plainOf(markup: string): string {
  return markup
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, asTyped)
    .replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

function cellText({ type, text, value, url, name, user_id, elements }: Cell): string {
  if (elements) return elements.map(cellText).join(type === "rich_text_section" ? "" : " ");
  return url ? linked(text ?? "", url) : String(text ?? value ?? (name ? `:${name}:` : user_id ? `@${user_id}` : ""));
}

export function filesOf(message: Message): File[] {
  return [message, ...message.attachments].flatMap(({ files }) => files);
}

/** The text as it was typed, less the bot's name, and whether it is meant for the bot. */
export function wordsOf(message: Message, bot: Bot): { text: string; isAddressed: boolean } {
  const rest = message.text.replace(new RegExp(`<@${bot.user_id}(\\|[^>]*)?> ?`, "g"), "");
  const shared = message.attachments.filter(({ is_share, is_msg_unfurl }) => is_share || is_msg_unfurl);
  const blocks = [message, ...message.attachments].flatMap(({ blocks }) => blocks);
  const text = paragraphs([
    plainOf(rest).trim(),
    ...blocks.map(({ rows }) => rows && tableOf(rows.map((cells) => cells.map(cellText)))),
    ...shared.map(({ text, author_name }) => forwarded(plainOf(text), author_name)),
  ]);
  return { text, isAddressed: message.channel_type === "im" || rest !== message.text };
}
