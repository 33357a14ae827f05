import { setTimeout as sleep } from "node:timers/promises";
import { Api } from "grammy";
import { COMMANDS } from "../conversation/conversation.ts";
import type { Clients } from "../platform.ts";
import {
  type Chat,
  clientsOf,
  download,
  type Inbox,
  type MessageLimit,
  type Platform,
  type PlatformOptions,
} from "../platform.ts";
import { chatAt, fail } from "./chat.ts";
import { asPlainText } from "./html.ts";
import {
  Bot,
  filesOf,
  isNotice,
  type Post,
  type Press,
  placeOf,
  postsOf,
  refusalOf,
  Updates,
  wordsOf,
} from "./updates.ts";

const POLL_SECONDS = 25;
/** Nothing marks the last file of an album, but they come close together. */
const ALBUM_GAP_MS = 1000;

/** The SDK names a stand-in for Node's own `AbortSignal`, and takes both. */
type SdkSignal = Parameters<Api["getMe"]>[0];

export const limit: MessageLimit = { most: 4096, lengthOf: (markdown) => asPlainText(markdown).length };

export class Telegram implements Platform {
  readonly limit = limit;
  readonly mostFileBytes = 50_000_000;
  readonly #clients: Clients<Api>;
  readonly #filesUrl: string;
  /** Polling from this offset confirms all earlier updates. Until then, Telegram delivers them again. */
  #offset?: number;

  constructor({ tokens: [token = ""], apiUrl = "https://api.telegram.org" }: PlatformOptions) {
    const apiRoot = apiUrl.replace(/\/+$/, "");
    this.#clients = clientsOf((timeoutMs) => new Api(token, { apiRoot, timeoutSeconds: timeoutMs / 1000 }));
    this.#filesUrl = `${apiRoot}/file/bot${token}`;
  }

  chatWith(id: string): Chat {
    const [chatId = 0, topicId] = id.split("/").map(Number);
    // Only groups and channels have negative ids.
    return chatAt(this.#clients, { chatId, topicId, isPrivate: chatId > 0 });
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const { calls } = this.#clients;
    const bot = Bot.parse(await calls.getMe(signal as SdkSignal).catch(fail));
    const menu = Object.entries(COMMANDS).map(([command, description]) => ({ command, description }));
    calls.setMyCommands(menu).catch(() => undefined);
    // The first poll comes back at once, to show that this program may read the bot's messages.
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const updates = await this.#poll(timeout, signal);
      inbox.connected(`@${bot.username}`);
      await Promise.all([
        ...postsOf(updates).map((post) => this.#receive(inbox, post, bot)),
        ...updates.map(({ callback_query: press }) => press && this.#press(inbox, press)),
      ]);
      const last = updates.at(-1);
      if (last) this.#offset = last.update_id + 1;
    }
  }

  /** Asks for the same updates again for as long as an album among them grows. */
  async #poll(timeout: number, signal: AbortSignal, albumFiles = 0): Promise<Updates> {
    const poll = { offset: this.#offset, timeout, allowed_updates: ["message", "callback_query"] as const };
    const updates = Updates.parse(await this.#clients.calls.getUpdates(poll, signal as SdkSignal).catch(fail));
    const { length } = updates.filter(({ message }) => message?.media_group_id);
    if (length <= albumFiles) return updates;
    await sleep(ALBUM_GAP_MS, undefined, { signal });
    return this.#poll(0, signal, length);
  }

  async #receive(inbox: Inbox, post: Post, bot: Bot): Promise<void> {
    const [message] = post;
    const { from, message_id } = message;
    const [place, words, files] = [placeOf(message), wordsOf(post, bot), post.flatMap(filesOf)];
    if (!from || from.is_bot || isNotice(post) || (!words.isAddressed && place.topicId === undefined)) return;
    await inbox.message({
      ...words,
      refusal: refusalOf(post),
      chat: chatAt(this.#clients, place),
      // The id includes the bot's, since each bot numbers a user's messages from the start.
      id: `${bot.id}.${message_id}`,
      senderId: String(from.id),
      attachments: files.map(({ id, name }) => ({ name, download: () => this.#download(id) })),
    });
  }

  async #press(inbox: Inbox, { id, from, data, message }: Press): Promise<void> {
    const text = await inbox.press({ chat: chatAt(this.#clients, placeOf(message)), senderId: String(from.id), data });
    await this.#clients.calls.answerCallbackQuery(id, { text }).catch(() => undefined);
  }

  async #download(fileId: string): Promise<Blob> {
    const { file_path } = await this.#clients.calls.getFile(fileId).catch(fail);
    return download(`${this.#filesUrl}/${file_path}`);
  }
}
