import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@coppice/client";
import { CHANNEL_TOKENS, type ChannelName, ChannelSettings, type ChannelsSettings, messageOf } from "@coppice/protocol";
import type { Channel } from "./channel.ts";
import type { Platform, PlatformOptions } from "./platform.ts";

/** How long a stopping server waits for its last messages to go out. */
const LAST_WORDS_MS = 5000;

/** An SDK is loaded only if its platform's token is set. */
const ADAPTERS: Record<ChannelName, () => Promise<{ createPlatform(options: PlatformOptions): Platform }>> = {
  telegram: () => import("./telegram/platform.ts"),
  slack: () => import("./slack/platform.ts"),
  discord: () => import("./discord/platform.ts"),
};

export interface ChannelsOptions {
  client: Client;
  variables: Readonly<Record<string, string | undefined>>;
  settings: ChannelsSettings;
  /** Gets one line at a time, with no token in it. */
  log(line: string): void;
}

export interface Channels {
  /** Takes no more messages. */
  stopListening(): void;
  /** Gives what is still to be sent a moment to go out. */
  finish(): Promise<void>;
}

async function start(name: ChannelName, options: ChannelsOptions, signal: AbortSignal): Promise<Channel | undefined> {
  const { client, variables, settings, log } = options;
  const tokens = CHANNEL_TOKENS[name].flatMap((variable) => variables[variable] ?? []);
  const redact = (text: string): string =>
    tokens
      .flatMap((token) => [token, encodeURIComponent(token)])
      .reduce((rest, token) => rest.replaceAll(token, "[redacted]"), text);
  const report = (text: string): void => log(`${name}: ${redact(text).replace(/[\s\p{Cc}]+/gu, " ")}`);

  const missing = CHANNEL_TOKENS[name].filter((variable) => !variables[variable]);
  if (missing.length) {
    if (tokens.length || settings[name]) report(`Not started. Set ${missing.join(" and ")}.`);
    return undefined;
  }
  const { allowFrom, streaming, apiUrl } = settings[name] ?? ChannelSettings.parse({});
  if (!allowFrom.length) {
    report(
      `No one is obeyed until channels.${name}.allowFrom in coppice.json lists them. Write to the bot to see your id here.`,
    );
  }
  try {
    const [{ Channel }, { createPlatform }] = await Promise.all([import("./channel.ts"), ADAPTERS[name]()]);
    const channel = new Channel(createPlatform({ tokens, apiUrl }), {
      name,
      client,
      allowFrom,
      streaming,
      report,
      redact,
    });
    void channel.listen(signal);
    return channel;
  } catch (error) {
    report(`Not started. ${messageOf(error)}`);
    return undefined;
  }
}

/** Starts each platform whose token is set. Whatever goes wrong with one is logged, and touches nothing else. */
export function startChannels(options: ChannelsOptions): Channels {
  const listening = new AbortController();
  const channels = (Object.keys(ADAPTERS) as ChannelName[]).map((name) => start(name, options, listening.signal));
  return {
    stopListening: () => listening.abort(),
    async finish() {
      const idle = channels.map(async (channel) => (await channel)?.untilIdle());
      await Promise.race([Promise.all(idle), sleep(LAST_WORDS_MS, undefined, { ref: false })]);
    },
  };
}
