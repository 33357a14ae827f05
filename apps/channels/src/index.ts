import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { CHANNEL_TOKENS, type ChannelName, ChannelSettings, type ChannelsSettings, messageOf } from "@coppice/protocol";
import { redacting } from "./platform.ts";
import type { ThreadCommand, ThreadData } from "./thread.ts";

/** How long a stopping server waits for its last messages to go out. */
const FLUSH_MS = 5000;
/** The built `thread.ts`, also when Coppice itself runs from source. */
const THREAD = new URL(`${import.meta.url.endsWith(".ts") ? "../../../dist" : "."}/channel-thread.js`, import.meta.url);

export interface ChannelsOptions {
  server: ThreadData["server"];
  variables: Readonly<Record<string, string | undefined>>;
  settings: ChannelsSettings;
  /** For what each platform remembers across a restart. */
  folder: string;
  /** The main file of an optional install. What it throws says how to install it. */
  findSdk(name: "feishu"): string;
  /** Gets one line at a time, with no token in it. */
  log(line: string): void;
}

export interface Channels {
  /** Takes no more messages. */
  stopListening(): void;
  /** Gives what is still to be sent a moment to go out. */
  finish(): Promise<void>;
}

function start(name: ChannelName, options: ChannelsOptions): Worker | undefined {
  const { server, variables, settings, folder, findSdk, log } = options;
  const tokens = CHANNEL_TOKENS[name].flatMap((variable) => variables[variable] ?? []);
  const redact = redacting(tokens);
  const report = (text: string): void => log(`${name}: ${redact(text).replace(/[\s\p{Cc}]+/gu, " ")}`);

  const missing = CHANNEL_TOKENS[name].filter((variable) => !variables[variable]);
  if (missing.length) {
    if (tokens.length || settings[name]) report(`Not started. Set ${missing.join(" and ")}.`);
    return undefined;
  }
  let sdkFile: string | undefined;
  try {
    if (name === "feishu") sdkFile = findSdk(name);
  } catch (error) {
    report(`It stays off until Coppice is restarted. ${messageOf(error)}`);
    return undefined;
  }
  const own = settings[name] ?? ChannelSettings.parse({});
  if (!own.allowFrom.length) {
    report(
      `No one is obeyed until channels.${name}.allowFrom in coppice.json lists them. Write to the bot to see your id here.`,
    );
  }
  const workerData: ThreadData = { ...own, name, tokens, server, sdkFile, memoryFile: join(folder, `${name}.json`) };
  return new Worker(THREAD, { workerData })
    .on("message", report)
    .on("error", (error) => report(`${messageOf(error)} It stays off until Coppice is restarted.`));
}

/** Starts each platform whose token is set. Whatever goes wrong with one is logged, and touches nothing else. */
export function startChannels(options: ChannelsOptions): Channels {
  const threads = (Object.keys(CHANNEL_TOKENS) as ChannelName[]).flatMap((name) => start(name, options) ?? []);
  const exits = threads.map((thread) => new Promise((resolve) => thread.once("exit", resolve)));
  const tellAll = (order: ThreadCommand): void => {
    for (const thread of threads) thread.postMessage(order);
  };
  return {
    stopListening: () => tellAll("stop_listening"),
    async finish() {
      tellAll("finish");
      await Promise.race([Promise.all(exits), sleep(FLUSH_MS, undefined, { ref: false })]);
    },
  };
}
