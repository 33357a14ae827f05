import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@larksuiteoapi/node-sdk";
import {
  CALL_TIMEOUT_MS,
  type Chat,
  type Inbox,
  type Platform,
  PlatformError,
  type PlatformOptions,
} from "../platform.ts";
import { type App, clientOf, SILENT } from "./api.ts";
import { limit } from "./card.ts";
import { chatAt } from "./chat.ts";
import { BotInfo, contentOf, isForBot, Press, placeOf, Received, type Resource } from "./events.ts";
import { sdk } from "./sdk.ts";

/** With an id of any other form, the SDK neither connects nor fails. */
const APP_ID = /^cli_[0-9a-f]{16}$/i;
const PONG_TIMEOUT_SECONDS = 30;
const WATCH_MS = 500;

export class Feishu implements Platform {
  readonly limit = limit;
  readonly mostFileBytes = 30_000_000;
  /** A thousand a minute, for the whole app. */
  readonly sharedEditIntervalMs = 60;
  readonly #app: App;
  readonly #client: Client;

  constructor({ tokens: [appId = "", appSecret = ""], apiUrl }: PlatformOptions) {
    this.#app = { appId, appSecret, domain: apiUrl?.replace(/\/+$/, "") };
    this.#client = clientOf(this.#app);
  }

  chatWith(id: string): Chat {
    const [chatId = "", rootId] = id.split("/");
    return chatAt(this.#client, { chatId, rootId });
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    if (!APP_ID.test(this.#app.appId)) {
      throw new PlatformError("refused", "FEISHU_APP_ID must be cli_ and 16 hexadecimal digits.");
    }
    const { bot } = BotInfo.parse(await this.#client.request({ method: "GET", url: "/open-apis/bot/v3/info" }));
    const eventDispatcher = new sdk.EventDispatcher({ logger: SILENT }).register({
      // Feishu waits three seconds for the receipt, which is too short for a file.
      "im.message.receive_v1": (event: unknown) => void this.#receive(inbox, event, bot.open_id),
      "card.action.trigger": (event: unknown) => this.#press(inbox, event),
    });
    let cause: string | undefined;
    const error = (...words: unknown[]): void => {
      cause ??= words.flat().slice(1).join(" ");
    };
    const socket = new sdk.WSClient({
      ...this.#app,
      // The SDK's own attempts are minutes apart. Without them, only its state and its log tell of a loss.
      autoReconnect: false,
      logger: { ...SILENT, error },
      handshakeTimeoutMs: CALL_TIMEOUT_MS,
      wsConfig: { pingTimeout: PONG_TIMEOUT_SECONDS },
      onReady: () => inbox.connected(bot.app_name),
    });
    const close = (): void => socket.close({ force: true });
    signal.throwIfAborted();
    signal.addEventListener("abort", close);
    try {
      await socket.start({ eventDispatcher });
      while (["connecting", "connected"].includes(socket.getConnectionStatus().state)) await sleep(WATCH_MS);
      if (socket.getConnectionStatus().state === "failed") throw new PlatformError("transient", cause ?? "");
    } finally {
      signal.removeEventListener("abort", close);
      close();
    }
  }

  async #receive(inbox: Inbox, event: unknown, botId: string): Promise<void> {
    const { sender, message } = Received.safeParse(event).data ?? {};
    if (!sender || !message) return;
    const isAddressed = isForBot(message, botId);
    if (!isAddressed && !message.thread_id) return;
    const { files, ...words } = contentOf(message, botId);
    const id = message.message_id;
    await inbox.message({
      ...words,
      id,
      isAddressed,
      chat: chatAt(this.#client, placeOf(message)),
      senderId: sender.sender_id.open_id,
      attachments: files.map((file) => ({ name: file.name, download: () => this.#download(id, file) })),
    });
  }

  async #press(inbox: Inbox, event: unknown): Promise<object | undefined> {
    const press = Press.safeParse(event).data;
    if (!press) return undefined;
    const { data, rootId } = press.action.value;
    const chat = chatAt(this.#client, { chatId: press.context.open_chat_id, rootId });
    return { toast: { type: "info", content: await inbox.press({ chat, senderId: press.operator.open_id, data }) } };
  }

  async #download(message_id: string, { type, key: file_key }: Resource): Promise<Blob> {
    const file = await this.#client.im.v1.messageResource.get({ path: { message_id, file_key }, params: { type } });
    return new Blob([new Uint8Array(await buffer(file.getReadableStream()))]);
  }
}
