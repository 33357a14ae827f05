import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { readTelegram } from "./readers.ts";
import { type Saying, StandIn } from "./stand-in.ts";

const TOKEN = "7001:stand-in-telegram-token";
const BOT = { id: 7001, is_bot: true, first_name: "Coppice", username: "coppice_bot" };
const FORUM = { id: -100_500, type: "supergroup", is_forum: true };

const Place = z.object({ chat_id: z.coerce.number(), message_thread_id: z.coerce.number().optional() });
const Button = z.object({ text: z.string(), callback_data: z.string().max(64) });
const Writing = Place.extend({
  message_id: z.number().optional(),
  text: z.string(),
  parse_mode: z.literal("HTML").optional(),
  link_preview_options: z.object({ is_disabled: z.literal(true) }),
  reply_markup: z.object({ inline_keyboard: z.array(z.array(Button)) }).optional(),
});
const Poll = z.object({ offset: z.number().default(0), timeout: z.number() });

const ok = (result: unknown): Response => Response.json({ ok: true, result });
const refusal = (error_code: number, description: string, parameters?: object): Response =>
  Response.json({ ok: false, error_code, description, parameters }, { status: error_code });

/** The SDK's form has no quotes around a file's name, which Telegram takes and Node's parser does not. */
async function formOf(request: Request): Promise<Record<string, string>> {
  const parts = (await request.text()).matchAll(/;name="([^"]+)"(?:;filename=([^\r]+))?.*?\r\n\r\n(.*?)\r\n--/gs);
  const entries = [...parts].flatMap(([, key, name, value]) =>
    name
      ? [
          ["name", name],
          ["content", value],
        ]
      : [[key, value]],
  );
  return Object.fromEntries(entries);
}

export class TelegramStandIn extends StandIn {
  readonly name = "telegram";
  readonly tokens = { TELEGRAM_BOT_TOKEN: TOKEN };
  readonly owner = "42";
  readonly stranger = "7";
  readonly mentioning = "@someone **@**other [you](tg://user?id=7) https://example.com/@third";
  /** Its parser refuses all markup. */
  refusesMarkup = false;
  hasOtherReader = false;
  /** Each comes only once the bot has been given the updates before it. */
  readonly lateUpdates: object[] = [];
  #updates: { update_id: number }[] = [];
  /** What users have sent, by `file_id`. */
  readonly stored = new Map<string, string>();
  readonly #news = new EventEmitter().setMaxListeners(0);

  say({ text, from = this.owner, chat, isAside, number = this.nextNumber(), file }: Saying): void {
    const words = this.numberOfChat(chat) && !isAside ? `@${BOT.username} ${text}` : text;
    if (file) this.stored.set(`f${number}`, file.content);
    const content = file
      ? { caption: words, document: { file_id: `f${number}`, file_name: file.name } }
      : { text: words };
    this.deliver({
      message: { message_id: number, from: { id: Number(from), is_bot: false }, ...this.#placeOf(chat), ...content },
    });
  }

  async press(messageId: string, data: string, from: string): Promise<string> {
    const id = String(this.nextNumber());
    const message = { message_id: Number(messageId), ...this.#placeOf(this.messages.get(messageId)?.chat) };
    this.deliver({ callback_query: { id, from: { id: Number(from) }, data, message } });
    return (await once(this.#news, id))[0];
  }

  deliver(update: object): void {
    this.#updates.push({ update_id: this.nextNumber(), ...update });
    this.#news.emit("update");
  }

  protected async answer(request: Request): Promise<Response> {
    const [, isFile, token, method = ""] = /^\/(file\/)?bot([^/]+)\/(.+)$/.exec(new URL(request.url).pathname) ?? [];
    if (token !== TOKEN) return refusal(401, "Unauthorized");
    if (isFile) return new Response(this.stored.get(method), { status: this.stored.has(method) ? 200 : 404 });
    if (method === "sendDocument") return this.#fault("file") ?? this.#upload(await formOf(request));
    const body = z.record(z.string(), z.unknown()).parse(await request.json());
    switch (method) {
      case "getMe":
        return ok(BOT);
      case "getUpdates":
        return this.#poll(Poll.parse(body));
      case "sendMessage":
      case "editMessageText":
        return this.#fault(method === "sendMessage" ? "send" : "edit") ?? this.#write(Writing.parse(body));
      case "deleteMessage":
        return this.#fault("remove") ?? ok(this.messages.delete(String(body.message_id)));
      case "sendChatAction":
        return this.#fault("typing") ?? ok(true);
      case "answerCallbackQuery":
        return ok(this.#news.emit(String(body.callback_query_id), body.text));
      case "getFile":
        if (!this.stored.has(String(body.file_id))) return refusal(400, "Bad Request: file is too big");
        return ok({ file_path: body.file_id });
      case "setMyCommands":
        return ok(true);
      default:
        throw new Error(`No such method: ${method}`);
    }
  }

  #placeOf(chat?: string): object {
    const topic = this.numberOfChat(chat);
    if (!topic) return { chat: { id: Number(this.owner), type: "private" } };
    return { chat: FORUM, is_topic_message: true, message_thread_id: topic };
  }

  #chatOf({ chat_id, message_thread_id }: z.infer<typeof Place>): string {
    return this.nameOfChat(chat_id === Number(this.owner) ? 0 : (message_thread_id ?? -1));
  }

  #fault(kind: Parameters<StandIn["faultFor"]>[0]): Response | undefined {
    const fault = this.faultFor(kind);
    if (fault === "rate_limit") return refusal(429, "Too Many Requests: retry after 1", { retry_after: 1 });
    return fault && new Response("<html>Bad Gateway</html>", { status: 502 });
  }

  async #poll({ offset, timeout }: z.infer<typeof Poll>): Promise<Response> {
    if (this.hasOtherReader) return refusal(409, "Conflict: terminated by other getUpdates request");
    this.#updates = this.#updates.filter(({ update_id }) => update_id >= offset);
    if (!this.#updates.length)
      await Promise.race([once(this.#news, "update"), sleep(timeout * 1000, 0, { ref: false })]);
    const answer = ok(this.#updates);
    const late = this.#updates.length ? this.lateUpdates.shift() : undefined;
    if (late) this.deliver(late);
    return answer;
  }

  #write(writing: z.infer<typeof Writing>): Response {
    if (writing.parse_mode && this.refusesMarkup) return refusal(400, "Bad Request: can't parse entities");
    const message_id = writing.message_id ?? this.nextNumber();
    const standing = this.messages.get(String(message_id));
    if (writing.message_id && !standing) return refusal(400, "Bad Request: message to edit not found");
    const keys = writing.reply_markup?.inline_keyboard.flat() ?? [];
    const seen = {
      chat: standing?.chat ?? this.#chatOf(writing),
      ...readTelegram(writing.text, writing.parse_mode === "HTML"),
      buttons: keys.map(({ text, callback_data }) => ({ label: text, data: callback_data })),
    };
    if (JSON.stringify(seen) === JSON.stringify(standing)) return refusal(400, "Bad Request: message is not modified");
    this.messages.set(String(message_id), seen);
    return ok({ message_id });
  }

  #upload(form: Record<string, string>): Response {
    this.files.push({ chat: this.#chatOf(Place.parse(form)), name: form.name ?? "", content: form.content ?? "" });
    return ok({ message_id: this.nextNumber() });
  }
}
