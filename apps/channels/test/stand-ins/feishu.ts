import { EventEmitter, once } from "node:events";
import protobuf from "protobufjs";
import type { WebSocket } from "ws";
import * as z from "zod";
import { readFeishu } from "./readers.ts";
import { type Saying, StandIn } from "./stand-in.ts";

const TOKENS = { FEISHU_APP_ID: "cli_0123456789abcdef", FEISHU_APP_SECRET: "stand-in-app-secret" };
const [DIRECT, GROUP] = ["oc_direct", "oc_group"];
export const BOT_MENTION = { key: "@_user_1", name: "Coppice", id: { open_id: "ou_bot" } };

const Frame = protobuf
  .parse(
    `message Header { required string key = 1; required string value = 2; }
     message Frame { required uint64 SeqID = 1; required uint64 LogID = 2; required int32 service = 3;
                     required int32 method = 4; repeated Header headers = 5; optional bytes payload = 8; }`,
  )
  .root.lookupType("Frame");
const Receipt = z.object({
  headers: z.array(z.object({ key: z.string(), value: z.string() })),
  payload: z.instanceof(Uint8Array),
});

const Button = z.object({
  text: z.object({ tag: z.literal("plain_text"), content: z.string().max(100) }),
  behaviors: z.tuple([z.object({ type: z.literal("callback"), value: z.looseObject({}) })]),
});
const Card = z.object({
  schema: z.literal("2.0"),
  config: z.object({ update_multi: z.literal(true), streaming_mode: z.boolean() }),
  body: z.object({
    elements: z.tuple([
      z.object({ tag: z.literal("markdown"), element_id: z.string(), content: z.string() }),
      z.object({ columns: z.array(z.object({ elements: z.tuple([Button]) })) }).optional(),
    ]),
  }),
});
type Card = z.infer<typeof Card>;

function cardIn(json: string): Card {
  if (Buffer.byteLength(JSON.stringify(json)) > 30_000) throw new Error("The card is over 30 KB.");
  return Card.parse(JSON.parse(json));
}

const ok = (data: object = {}): Response => Response.json({ code: 0, msg: "success", data });
const refusal = (code: number, msg: string, init: ResponseInit = { status: 400 }): Response =>
  Response.json({ code, msg }, init);
const recalled = (): Response => refusal(230011, "The message is recalled.");

export class FeishuStandIn extends StandIn {
  readonly name = "feishu";
  readonly tokens = TOKENS;
  readonly owner = "ou_owner";
  readonly stranger = "ou_stranger";
  readonly mentioning = "<at id=all></at> <at id=ou_stranger></at> &#60;at id=all>";
  override readonly linesInLongAnswer = 700;
  /** The cards that were made apart from a message. */
  readonly cards = new Map<string, { card: Card; sequence: number; messageId?: string }>();
  /** What users sent and the bot uploaded, by key. */
  readonly stored = new Map<string, { name: string; content: string }>();
  accessToken = "t-first";
  /** Each is sent again on a new socket until it is acknowledged. */
  readonly #unacknowledged = new Map<string, Uint8Array>();
  readonly #receipts = new EventEmitter();
  #socket?: WebSocket;

  say({ text, from, chat, isAside, number = this.nextNumber(), file }: Saying): void {
    const thread = this.numberOfChat(chat);
    const place = thread ? { chat_type: "group", root_id: `om_${thread}`, thread_id: `omt_${thread}` } : {};
    // A file is a message of its own.
    if (file) {
      const file_key = `file_${this.nextNumber()}`;
      this.stored.set(file_key, file);
      const message = { ...place, message_id: `om_file${number}`, message_type: "file" };
      this.deliver(message, { file_key, file_name: file.name }, from);
    }
    const mentions = thread && !isAside ? [BOT_MENTION] : undefined;
    this.deliver(
      { ...place, message_id: `om_${number}`, mentions },
      { text: mentions ? `@_user_1 ${text}` : text },
      from,
    );
  }

  async press(open_message_id: string, value: string, open_id: string): Promise<string> {
    const context = {
      open_message_id,
      open_chat_id: this.messages.get(open_message_id)?.chat === "direct" ? DIRECT : GROUP,
    };
    const event = { operator: { open_id }, context, action: { tag: "button", value: JSON.parse(value) } };
    const [{ data }] = await once(this.#receipts, this.#send("card.action.trigger", event));
    return JSON.parse(Buffer.from(data, "base64").toString()).toast.content;
  }

  deliver(fields: Record<string, unknown>, content: object, open_id = this.owner): void {
    const usual = { message_id: `om_${this.nextNumber()}`, chat_type: "p2p", message_type: "text" };
    const chat_id = fields.chat_type === "group" ? GROUP : DIRECT;
    const message = { ...usual, chat_id, ...fields, content: JSON.stringify(content) };
    this.#send("im.message.receive_v1", { sender: { sender_type: "user", sender_id: { open_id } }, message });
  }

  protected override accept(socket: WebSocket): void {
    // The SDK pings first, and hears nothing before that.
    socket.once("message", () => {
      this.#socket = socket;
      for (const frame of this.#unacknowledged.values()) socket.send(frame);
    });
    socket.on("message", (bytes: Buffer) => {
      const { headers = [], payload = [] } = Receipt.safeParse(Frame.decode(bytes)).data ?? {};
      const id = headers.find(({ key }) => key === "message_id")?.value;
      if (!id) return socket.send(this.#frameOf(0, { type: "pong" }));
      this.#unacknowledged.delete(id);
      this.#receipts.emit(id, JSON.parse(Buffer.from(payload).toString()));
    });
  }

  protected async answer(request: Request): Promise<Response> {
    const route = `${request.method} ${new URL(request.url).pathname.replace("/open-apis", "")}`;
    const isJson = request.body && request.headers.get("content-type")?.includes("json");
    const body = isJson ? JSON.parse(await request.text()) : {};
    if (route === "POST /auth/v3/tenant_access_token/internal") {
      if (body.app_secret !== TOKENS.FEISHU_APP_SECRET) return refusal(10014, "app secret invalid", { status: 200 });
      return Response.json({ code: 0, tenant_access_token: this.accessToken, expire: 7200 });
    }
    if (route === "POST /callback/ws/endpoint" && body.AppSecret === TOKENS.FEISHU_APP_SECRET) {
      const ClientConfig = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
      return ok({ URL: `${this.apiUrl.replace("http", "ws")}/ws?fpid=1&device_id=1&service_id=1`, ClientConfig });
    }
    if (request.headers.get("authorization") !== `Bearer ${this.accessToken}`)
      return refusal(99991663, "Invalid token");
    const [, , , , id = "", , key = ""] = route.split("/");
    switch (route.replace(/(?<=(messages|cards|resources)\/)[^/]+/g, "ID")) {
      case "GET /bot/v3/info":
        return Response.json({ code: 0, bot: { open_id: "ou_bot", app_name: "Coppice" } });
      case "POST /im/v1/messages":
        return this.#fault("send") ?? this.#post(body.receive_id === DIRECT ? "direct" : "elsewhere", body);
      case "POST /im/v1/messages/ID/reply":
        z.literal(true).parse(body.reply_in_thread);
        return this.#fault("send") ?? this.#post(this.nameOfChat(Number(id.slice("om_".length))), body);
      case "PATCH /im/v1/messages/ID":
        return this.#fault("edit") ?? this.#show(id, cardIn(body.content));
      case "DELETE /im/v1/messages/ID":
        return this.#fault("remove") ?? (this.messages.delete(id) ? ok() : recalled());
      case "GET /im/v1/messages/ID/resources/ID":
        return this.stored.has(key) ? new Response(this.stored.get(key)?.content) : refusal(234003, "File not in msg.");
      case "POST /im/v1/files":
        return this.#fault("file") ?? this.#store(await request.formData());
      case "POST /cardkit/v1/cards": {
        const card_id = String(this.nextNumber());
        this.cards.set(card_id, { card: cardIn(body.data), sequence: 0 });
        return ok({ card_id });
      }
      case "PUT /cardkit/v1/cards/ID":
        return this.#change(id, body.sequence, (card) => void Object.assign(card, cardIn(body.card.data)));
      case "PATCH /cardkit/v1/cards/ID/settings":
        return this.#change(
          id,
          body.sequence,
          ({ config }) => void Object.assign(config, JSON.parse(body.settings).config),
        );
      case "PUT /cardkit/v1/cards/ID/elements/text/content":
        return this.#change(id, body.sequence, (card) => {
          if (!card.config.streaming_mode) return refusal(300309, "streaming mode is closed", { status: 200 });
          card.body.elements[0].content = body.content;
          return undefined;
        });
      default:
        throw new Error(`No such route: ${route}`);
    }
  }

  #frameOf(method: number, fields: Record<string, string>, body: object = { PingInterval: 120 }): Uint8Array {
    const headers = Object.entries(fields).map(([key, value]) => ({ key, value }));
    const payload = Buffer.from(JSON.stringify(body));
    return Frame.encode({ SeqID: 0, LogID: 0, service: 1, method, headers, payload }).finish();
  }

  #send(event_type: string, event: object): string {
    const message_id = `frame${this.nextNumber()}`;
    const body = { schema: "2.0", header: { event_id: message_id, event_type }, event };
    const frame = this.#frameOf(1, { type: "event", message_id, sum: "1", seq: "0" }, body);
    this.#unacknowledged.set(message_id, frame);
    this.#socket?.send(frame);
    return message_id;
  }

  #fault(kind: Parameters<StandIn["faultFor"]>[0]): Response | undefined {
    const fault = this.faultFor(kind);
    const limited = { status: 429, headers: { "x-ogw-ratelimit-reset": "1" } };
    if (fault === "rate_limit") return refusal(99991400, "request trigger frequency limit", limited);
    return fault && new Response("Bad Gateway", { status: 502 });
  }

  #post(chat: string, { msg_type, content }: { msg_type: string; content: string }): Response {
    const [message_id, { file_key, data }] = [`om_${this.nextNumber()}`, JSON.parse(content)];
    if (msg_type === "file") {
      this.files.push({ chat, name: "", content: "", ...this.stored.get(file_key) });
      return ok({ message_id });
    }
    const made = this.cards.get(data?.card_id);
    if (made?.messageId) throw new Error("A card can be sent only once.");
    if (made) made.messageId = message_id;
    return this.#show(message_id, made?.card ?? cardIn(content), chat);
  }

  #show(message_id: string, { body }: Card, chat = this.messages.get(message_id)?.chat): Response {
    // For a streaming card this is a guess: Feishu does not document what it answers once the message is recalled.
    if (!chat) return recalled();
    const [text, row] = body.elements;
    const buttons = (row?.columns ?? []).map(({ elements: [{ text, behaviors }] }) => ({
      label: text.content,
      data: JSON.stringify(behaviors[0].value),
    }));
    this.messages.set(message_id, { chat, ...readFeishu(text.content), buttons });
    return ok({ message_id });
  }

  #change(id: string, sequence: number, change: (card: Card) => Response | undefined): Response {
    const made = this.cards.get(id);
    if (!made || !(sequence > made.sequence)) throw new Error(`No card ${id}, or its sequence does not rise.`);
    made.sequence = sequence;
    return this.#fault("edit") ?? change(made.card) ?? this.#show(made.messageId ?? "", made.card);
  }

  async #store(form: FormData): Promise<Response> {
    const file_key = `file_${this.nextNumber()}`;
    const content = await new Response(form.get("file")).text();
    this.stored.set(file_key, { name: z.string().parse(form.get("file_name")), content });
    return ok({ file_key });
  }
}
