import { systemCodeOf } from "@coppice/protocol";
import { type Api, GrammyError, HttpError, InputFile } from "grammy";
import type { InlineKeyboardMarkup } from "grammy/types";
import type { Clients } from "../platform.ts";
import { type Button, type Chat, type Outgoing, PlatformError, rowsOf, unreachable } from "../platform.ts";
import { asHtml, asPlainText } from "./html.ts";

const ONE_READER = "Only one program can read a bot's messages, and none while it has a webhook.";

function isAbout(error: unknown, words: RegExp): boolean {
  return error instanceof GrammyError && words.test(error.description);
}

function failureOf(error: unknown): PlatformError {
  // The cause's message holds the URL, which holds the token, so only its code is used.
  if (error instanceof HttpError) return unreachable(systemCodeOf(error.error) ?? "no valid answer in time");
  if (!(error instanceof GrammyError)) return unreachable(error);
  const { error_code: code, description, parameters } = error;
  const said = `Telegram says: ${description}.`;
  if (code === 429) return new PlatformError("rate_limited", said, (parameters.retry_after ?? 1) * 1000);
  if (code === 401 || code === 404) return new PlatformError("refused", "Telegram does not accept TELEGRAM_BOT_TOKEN.");
  if (code === 409) return new PlatformError("transient", `${said} ${ONE_READER}`);
  if (isAbout(error, /message to (edit|delete) not found/)) return new PlatformError("gone", said);
  return new PlatformError(code >= 500 ? "transient" : "refused", said);
}

export function fail(error: unknown): never {
  throw failureOf(error);
}

const PRIVATE_INTERVAL_MS = 1000;
const GROUP_INTERVAL_MS = 3000;

export interface Place {
  chatId: number;
  topicId?: number;
  isPrivate: boolean;
}

interface MessageOptions {
  parse_mode?: "HTML";
  link_preview_options: { is_disabled: true };
  reply_markup?: InlineKeyboardMarkup;
}

const SHORT_LABEL = 10;

/** A row's buttons share its width, and a label that does not fit is cut. */
function keyboardOf(buttons: Button[]): InlineKeyboardMarkup {
  const rows = rowsOf(buttons, buttons.every(({ label }) => label.length <= SHORT_LABEL) ? 3 : 1);
  return { inline_keyboard: rows.map((row) => row.map(({ label, data }) => ({ text: label, callback_data: data }))) };
}

/** If Telegram will not take the markup, the text goes without. */
function write<Result>(
  message: Outgoing,
  call: (text: string, options: MessageOptions) => Promise<Result>,
): Promise<Result> {
  const options: MessageOptions = {
    link_preview_options: { is_disabled: true },
    reply_markup: message.buttons && keyboardOf(message.buttons),
  };
  return call(asHtml(message.markdown), { ...options, parse_mode: "HTML" }).catch((error: unknown) => {
    if (!isAbout(error, /entit(y|ies)/i)) throw error;
    return call(asPlainText(message.markdown), options);
  });
}

export function chatAt({ calls, files }: Clients<Api>, { chatId, topicId, isPrivate }: Place): Chat {
  const topic = { message_thread_id: topicId };
  return {
    id: topicId === undefined ? String(chatId) : `${chatId}/${topicId}`,
    intervalMs: isPrivate ? PRIVATE_INTERVAL_MS : GROUP_INTERVAL_MS,
    async send(message) {
      const sent = await write(message, (text, options) =>
        calls.sendMessage(chatId, text, { ...options, ...topic, disable_notification: message.isQuiet }),
      ).catch(fail);
      return String(sent.message_id);
    },
    async edit(id, message) {
      await write(message, (text, options) => calls.editMessageText(chatId, Number(id), text, options)).catch(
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
