import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import {
  CHANNEL_TOKENS,
  type ChannelName,
  ChannelSettings,
  type ChannelsSettings,
  messageOf,
  parseJson,
} from "@coppice/protocol";
import pLimit from "p-limit";
import { redacting } from "./platform.ts";
import type { ThreadCommand, ThreadData, ThreadMessage } from "./thread.ts";

/** How long a stopping server waits for its last messages to go out. */
const FLUSH_MS = 5000;
/** The built `thread.ts`, also when Coppice itself runs from source. */
const THREAD = new URL(
  `${import.meta.url.endsWith(".ts") ? "../../../dist" : "."}/channel-thread.mjs`,
  import.meta.url,
);

const MEMORIES = "channels";

/** What channels need of the server, beside its API. */
export interface Host {
  store: {
    documents: {
      get(collection: string, id: string): Promise<unknown>;
      put(collection: string, id: string, value: object, hold?: unknown): Promise<void>;
    };
  };
  queue: {
    isShared: boolean;
    exclusively<Result>(
      name: string,
      work: (lost: AbortSignal, hold?: unknown) => Promise<Result>,
      signal: AbortSignal,
    ): Promise<Result>;
  };
}

export interface ChannelsOptions {
  host: Host;
  server: ThreadData["server"];
  variables: Readonly<Record<string, string | undefined>>;
  settings: ChannelsSettings;
  /** Where a platform's memory is, if the store has none yet. */
  folder: string;
  /** The main file of an optional install. What it throws says how to install it. */
  findSdk(name: "feishu"): string;
  /** Gets one line at a time, with no token in it. */
  log(line: string): void;
}

export interface Channels {
  /** Takes no more messages. Among several servers, it resolves once another can go on. */
  stopListening(): Promise<void>;
  /** Gives what is still to be sent a moment to go out. */
  finish(): Promise<void>;
}

interface Running {
  thread?: Worker;
  ended: Promise<void>;
}

/** Runs a platform's thread while no other server does, and stores what it remembers. */
function runAlone(
  data: Omit<ThreadData, "remembered">,
  { host: { store, queue }, folder }: ChannelsOptions,
  report: (text: string) => void,
  stopping: AbortSignal,
): Running {
  const { name } = data;
  const run = async (lost: AbortSignal, hold?: unknown): Promise<boolean> => {
    const remembered =
      (await store.documents.get(MEMORIES, name).catch(() => undefined)) ??
      parseJson(await readFile(join(folder, `${name}.json`), "utf8").catch(() => ""));
    if (lost.aborted || stopping.aborted) return lost.aborted;
    const thread = new Worker(THREAD, { workerData: { ...data, remembered } });
    const [inOrder, end] = [pLimit(1), (): unknown => thread.terminate()];
    const remember = async (value: object): Promise<void> => {
      await store.documents.put(MEMORIES, name, value, hold).catch((error: unknown) => {
        if (!lost.aborted) report(`Could not write its memory. ${messageOf(error)}`);
      });
      thread.postMessage("stored" satisfies ThreadCommand);
    };
    running.thread = thread.on("message", (sent: ThreadMessage) =>
      typeof sent === "string" ? report(sent) : inOrder(remember, sent.remember),
    );
    lost.addEventListener("abort", end);
    await once(thread, "exit").finally(() => lost.removeEventListener("abort", end));
    // What it remembered last can be stored only while the lock is held.
    await inOrder(() => undefined);
    return lost.aborted;
  };
  const runUntilStopped = async (): Promise<void> => {
    while (await queue.exclusively(`channel ${name}`, run, stopping));
  };
  const ended = runUntilStopped().catch((error: unknown) => {
    if (!stopping.aborted) report(`${messageOf(error)} It stays off until Coppice is restarted.`);
  });
  const running: Running = { ended };
  return running;
}

function start(name: ChannelName, options: ChannelsOptions, stopping: AbortSignal): Running | undefined {
  const { server, variables, settings, findSdk, log } = options;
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
  return runAlone({ ...own, name, tokens, server, sdkFile }, options, report, stopping);
}

/** Starts each platform whose token is set. Whatever goes wrong with one is logged, and touches nothing else. */
export function startChannels(options: ChannelsOptions): Channels {
  const stopping = new AbortController();
  const all = (Object.keys(CHANNEL_TOKENS) as ChannelName[]).flatMap(
    (name) => start(name, options, stopping.signal) ?? [],
  );
  const tellAll = (order: ThreadCommand): void => {
    for (const { thread } of all) thread?.postMessage(order);
  };
  const endAll = async (order: ThreadCommand): Promise<void> => {
    tellAll(order);
    await Promise.race([Promise.all(all.map(({ ended }) => ended)), sleep(FLUSH_MS, undefined, { ref: false })]);
  };
  return {
    async stopListening() {
      stopping.abort();
      if (!options.host.queue.isShared) return tellAll("stop_listening");
      await endAll("leave");
      await Promise.all(all.map(({ thread }) => thread?.terminate()));
    },
    finish: () => endAll("finish"),
  };
}
