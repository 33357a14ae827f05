import * as z from "zod";

/** The variables that each chat platform needs. */
export const CHANNEL_TOKENS = {
  telegram: ["TELEGRAM_BOT_TOKEN"],
  slack: ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"],
  discord: ["DISCORD_BOT_TOKEN"],
  feishu: ["FEISHU_APP_ID", "FEISHU_APP_SECRET"],
} as const;
export type ChannelName = keyof typeof CHANNEL_TOKENS;

export const Streaming = z.enum(["preview", "blocks"]);
export type Streaming = z.infer<typeof Streaming>;

/** A Discord id has more digits than a JSON number keeps, so a number is taken only where it is exact. */
const SenderId = z.preprocess(
  (id) => (Number.isSafeInteger(id) ? String(id) : id),
  z.string("must be a sender's id, in quotes").trim().min(1),
);

export const ChannelSettings = z.strictObject({
  allowFrom: z.array(SenderId).default([]).describe("The ids of the senders who are obeyed, for buttons too."),
  streaming: Streaming.default("preview").describe(
    "`preview` edits one message as the answer grows. `blocks` sends finished paragraphs.",
  ),
  apiUrl: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL" })
    .optional()
    .describe("Another address for the platform's API. It is given the token."),
});
export type ChannelSettings = z.infer<typeof ChannelSettings>;

/** `channels` in `coppice.json`. */
export const ChannelsSettings = z
  .strictObject({
    telegram: ChannelSettings,
    slack: ChannelSettings,
    discord: ChannelSettings,
    feishu: ChannelSettings,
  })
  .partial();
export type ChannelsSettings = z.infer<typeof ChannelsSettings>;
