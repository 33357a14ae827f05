import { Api } from "grammy";
import { COMMANDS } from "../conversation/commands.ts";
import { CALL_TIMEOUT_MS, download, FILE_TIMEOUT_MS } from "../network.ts";
import type { Inbox, MessageLimit, Platform, PlatformOptions } from "../platform.ts";
import { type Apis, chatAt } from "./chat.ts";
import { fail } from "./failure.ts";
import { asPlainText } from "./html.ts";
import { Bot, filesOf, type Message, type Press, placeOf, Updates, wordsOf } from "./updates.ts";

const POLL_SECONDS = 25;

/** The SDK names a stand-in for Node's own `AbortSignal`, and takes both. */
type SdkSignal = Parameters<Api["getMe"]>[0];

export const limit: MessageLimit = { most: 4096, lengthOf: (markdown) => asPlainText(markdown).length };

class Telegram implements Platform {
  readonly limit = limit;
  readonly mostFileBytes = 50_000_000;
  readonly #apis: Apis;
  readonly #filesUrl: string;
  /** Asking from here on confirms all before it. Until then, Telegram delivers them again. */
  #offset?: number;

  constructor({ tokens: [token = ""], apiUrl = "https://api.telegram.org" }: PlatformOptions) {
    const apiRoot = apiUrl.replace(/\/+$/, "");
    const apiWith = (timeoutMs: number): Api => new Api(token, { apiRoot, timeoutSeconds: timeoutMs / 1000 });
    this.#apis = { calls: apiWith(CALL_TIMEOUT_MS), files: apiWith(FILE_TIMEOUT_MS) };
    this.#filesUrl = `${apiRoot}/file/bot${token}`;
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const { calls } = this.#apis;
    const bot = Bot.parse(await calls.getMe(signal as SdkSignal).catch(fail));
    const menu = Object.entries(COMMANDS).map(([command, description]) => ({ command, description }));
    calls.setMyCommands(menu).catch(() => undefined);
    // The first poll comes back at once, to show that this program may read the bot's messages.
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const poll = { offset: this.#offset, timeout, allowed_updates: ["message", "callback_query"] as const };
      const updates = Updates.parse(await calls.getUpdates(poll, signal as SdkSignal).catch(fail));
      inbox.connected(`@${bot.username}`);
      await Promise.all(
        updates.map(({ message, callback_query: press }) =>
          message ? this.#hear(inbox, message, bot) : press && this.#press(inbox, press),
        ),
      );
      const last = updates.at(-1);
      if (last) this.#offset = last.update_id + 1;
    }
  }

  async #hear(inbox: Inbox, message: Message, bot: Bot): Promise<void> {
    const { from, message_id } = message;
    const [place, words, files] = [placeOf(message), wordsOf(message, bot), filesOf(message)];
    const hasContent = message.text !== undefined || files.length;
    if (!from || from.is_bot || !hasContent || (!words.isAddressed && place.topicId === undefined)) return;
    await inbox.message({
      ...words,
      chat: chatAt(this.#apis, place),
      // Another bot counts the same user's messages from the start.
      id: `${bot.id}.${message_id}`,
      senderId: String(from.id),
      attachments: files.map(({ id, name }) => ({ name, download: () => this.#download(id) })),
    });
  }

  async #press(inbox: Inbox, { id, from, data, message }: Press): Promise<void> {
    const text = await inbox.press({ chat: chatAt(this.#apis, placeOf(message)), senderId: String(from.id), data });
    await this.#apis.calls.answerCallbackQuery(id, { text }).catch(() => undefined);
  }

  async #download(fileId: string): Promise<Blob> {
    const { file_path } = await this.#apis.calls.getFile(fileId).catch(fail);
    return download(`${this.#filesUrl}/${file_path}`);
  }
}

export function createPlatform(options: PlatformOptions): Platform {
  return new Telegram(options);
}
