// One platform, in a thread of its own, so that neither its SDK nor slow Markdown can stop or hold up the server.
import { parentPort, workerData } from "node:worker_threads";
import { Client } from "@coppice/client";
import { type ChannelName, type ChannelSettings, messageOf } from "@coppice/protocol";
import { Channel } from "./channel.ts";
import { Memory } from "./memory.ts";
import { type Platform, type PlatformOptions, redacting } from "./platform.ts";

export interface ThreadData extends ChannelSettings {
  name: ChannelName;
  tokens: string[];
  server: { url: string; token?: string };
  /** As it was last stored. */
  remembered: unknown;
  /** Where the SDK is an optional install. */
  sdkFile?: string;
}

/** A message to the thread. With `leave`, another server goes on with what is still to be sent. */
export type ThreadCommand = "stop_listening" | "finish" | "leave" | "stored";

/** A line for the log, or its memory to be stored. Each of those gets `stored`, in order. */
export type ThreadMessage = string | { remember: object };

/** An SDK is loaded only if its platform's token is set. */
const ADAPTERS: Record<ChannelName, () => Promise<new (options: PlatformOptions) => Platform>> = {
  telegram: async () => (await import("./telegram/platform.ts")).Telegram,
  slack: async () => (await import("./slack/platform.ts")).Slack,
  discord: async () => (await import("./discord/platform.ts")).Discord,
  feishu: async () => (await import("./feishu/platform.ts")).Feishu,
};

const { name, tokens, apiUrl, allowFrom, streaming, server, remembered }: ThreadData = workerData;
const report = (text: string): void => parentPort?.postMessage(text);
const storing: (() => void)[] = [];
const memory = new Memory(remembered, (remember) => {
  parentPort?.postMessage({ remember } satisfies ThreadMessage);
  return new Promise((resolve) => storing.push(resolve));
});
const Adapter = await ADAPTERS[name]();
const channel = new Channel(new Adapter({ tokens, apiUrl, allowFrom, bookmark: memory.bookmark, report }), {
  name,
  client: new Client(server),
  allowFrom,
  streaming,
  memory,
  report,
  redact: redacting(tokens),
});

// The SDKs read their sockets in promises that no one awaits. A failure there must not end the answers under way.
process.on("uncaughtException", (error) => report(`An unexpected error was passed over. ${messageOf(error)}`));

const listening = new AbortController();
parentPort?.on("message", (order: ThreadCommand) => {
  if (order === "stored") return storing.shift()?.();
  listening.abort();
  if (order !== "stop_listening")
    void (order === "leave" ? channel.leave() : channel.untilIdle()).then(() => process.exit());
});
channel.resume();
void channel.listen(listening.signal);
