import { SocketModeClient } from "@slack/socket-mode";
import { type Logger, LogLevel, WebClient, type WebClientOptions } from "@slack/web-api";
import type { Clients } from "../platform.ts";
import {
  CALL_TIMEOUT_MS,
  type Chat,
  clientsOf,
  download,
  type Inbox,
  ignore,
  type MessageLimit,
  type Platform,
  type PlatformOptions,
} from "../platform.ts";
import { lengthOf } from "./blocks.ts";
import { chatAt, fail } from "./chat.ts";
import { Bot, type File, filesOf, isKeptBySlack, Message, Press, placeOf, placeOfPress, wordsOf } from "./events.ts";

/** Failures are reported by their callers, who leave the tokens out. */
const SILENT: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

interface Envelope {
  ack(): Promise<void>;
  body?: { event?: unknown };
}

export const limit: MessageLimit = { most: 4000, lengthOf };

export class Slack implements Platform {
  readonly limit = limit;
  readonly mostFileBytes = 100_000_000;
  /** Fifty a minute, for the whole workspace. */
  readonly sharedEditIntervalMs = 1200;
  readonly #clients: Clients<WebClient>;

  constructor(private readonly options: PlatformOptions) {
    this.#clients = clientsOf(
      (timeout) => new WebClient(options.tokens[0], { ...this.#oneAttempt(timeout), logger: SILENT }),
    );
  }

  chatWith(id: string): Chat {
    const [channel = "", thread_ts] = id.split("/");
    return chatAt(this.#clients, { channel, thread_ts });
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const bot = Bot.parse(await this.#clients.calls.auth.test().catch(fail));
    const socket = new SocketModeClient({
      appToken: this.options.tokens[1] ?? "",
      clientOptions: this.#oneAttempt(CALL_TIMEOUT_MS),
      logger: SILENT,
      // When the SDK's own attempt fails, it ends the process.
      autoReconnectEnabled: false,
    });
    socket.on("slack_event", (envelope: Envelope) => this.#open(inbox, envelope, bot));
    const closed = new Promise((resolve) => socket.once("disconnected", resolve));
    const close = (): void => void socket.disconnect();
    signal.throwIfAborted();
    signal.addEventListener("abort", close);
    try {
      await socket.start().catch((error: unknown) => fail(error, "SLACK_APP_TOKEN"));
      inbox.connected(`@${bot.user}`);
      await closed;
    } finally {
      signal.removeEventListener("abort", close);
    }
  }

  #oneAttempt(timeout: number): WebClientOptions {
    return { slackApiUrl: this.options.apiUrl, timeout, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
  }

  /** Slack waits three seconds for the receipt, which is too short for a file. */
  #open(inbox: Inbox, { ack, body }: Envelope, bot: Bot): void {
    ack().catch(ignore);
    const [message, press] = [Message.safeParse(body?.event).data, Press.safeParse(body).data];
    if (message) void this.#receive(inbox, message, bot);
    if (press) void this.#press(inbox, press);
  }

  async #receive(inbox: Inbox, message: Message, bot: Bot): Promise<void> {
    const words = wordsOf(message, bot);
    if (message.user === bot.user_id || (!words.isAddressed && !message.thread_ts)) return;
    await inbox.message({
      ...words,
      chat: chatAt(this.#clients, placeOf(message)),
      id: message.ts,
      senderId: message.user,
      attachments: filesOf(message).map((file) => ({ name: file.name, download: () => this.#download(file) })),
    });
  }

  async #press(inbox: Inbox, press: Press): Promise<void> {
    const [place, user] = [placeOfPress(press), press.user.id];
    const text = await inbox.press({
      chat: chatAt(this.#clients, place),
      senderId: user,
      data: press.actions[0].value,
    });
    await this.#clients.calls.chat.postEphemeral({ ...place, user, text }).catch(ignore);
  }

  /** An external file has another host's URL, which must not get the token. */
  async #download({ url_private_download: url }: File): Promise<Blob> {
    const { tokens, apiUrl } = this.options;
    if (!url || !isKeptBySlack(url, apiUrl)) throw new Error("Slack does not keep it.");
    return download(url, { authorization: `Bearer ${tokens[0]}` });
  }
}
