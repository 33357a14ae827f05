import { type Api, InputFile } from "grammy";
import type { InlineKeyboardMarkup } from "grammy/types";
import type { Chat, Outgoing } from "../platform.ts";
import { fail, isAbout } from "./failure.ts";
import { asHtml, asPlainText } from "./html.ts";

const PRIVATE_INTERVAL_MS = 1000;
const GROUP_INTERVAL_MS = 3000;

export interface Apis {
  calls: Api;
  /** Has more patience. */
  files: Api;
}

export interface Place {
  chatId: number;
  topicId?: number;
  isPrivate: boolean;
}

interface Looks {
  parse_mode?: "HTML";
  link_preview_options: { is_disabled: true };
  reply_markup?: InlineKeyboardMarkup;
}

/** If Telegram will not take the markup, the text goes without. */
function write<Result>(message: Outgoing, call: (text: string, looks: Looks) => Promise<Result>): Promise<Result> {
  const row = message.buttons?.map(({ label, data }) => ({ text: label, callback_data: data }));
  const looks: Looks = { link_preview_options: { is_disabled: true }, reply_markup: row && { inline_keyboard: [row] } };
  return call(asHtml(message.markdown), { ...looks, parse_mode: "HTML" }).catch((error: unknown) => {
    if (!isAbout(error, /entit(y|ies)/i)) throw error;
    return call(asPlainText(message.markdown), looks);
  });
}

export function chatAt({ calls, files }: Apis, { chatId, topicId, isPrivate }: Place): Chat {
  const topic = { message_thread_id: topicId };
  return {
    id: topicId === undefined ? String(chatId) : `${chatId}/${topicId}`,
    intervalMs: isPrivate ? PRIVATE_INTERVAL_MS : GROUP_INTERVAL_MS,
    async send(message) {
      const sent = await write(message, (text, looks) =>
        calls.sendMessage(chatId, text, { ...looks, ...topic, disable_notification: message.isQuiet }),
      ).catch(fail);
      return String(sent.message_id);
    },
    async edit(id, message) {
      await write(message, (text, looks) => calls.editMessageText(chatId, Number(id), text, looks)).catch(
        (error: unknown) => isAbout(error, /message is not modified/) || fail(error),
      );
    },
    async remove(id) {
      await calls.deleteMessage(chatId, Number(id)).catch(fail);
    },
    async sendFile(name, bytes) {
      // The SDK writes the name into a header as it is.
      await files.sendDocument(chatId, new InputFile(bytes, name.replace(/[\p{Cc}";\\]/gu, "_")), topic).catch(fail);
    },
    async showTyping() {
      await calls.sendChatAction(chatId, "typing", topic).catch(fail);
    },
  };
}
