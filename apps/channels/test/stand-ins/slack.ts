import { EventEmitter, once } from "node:events";
import type { WebSocket } from "ws";
import * as z from "zod";
import { readSlack, SlackRichText } from "./readers.ts";
import { type Saying, StandIn } from "./stand-in.ts";

const TOKENS = { SLACK_BOT_TOKEN: "xoxb-stand-in-bot-token", SLACK_APP_TOKEN: "xapp-stand-in-app-token" };
const [BOT, DIRECT, CHANNEL] = ["UBOT", "D1", "C1"];

const Button = z.object({ text: z.object({ text: z.string() }), action_id: z.string(), value: z.string() });
const Actions = z.object({ type: z.literal("actions"), elements: z.array(Button).min(1) });
const Writing = z.object({
  channel: z.string(),
  ts: z.string().optional(),
  thread_ts: z.string().optional(),
  text: z.string(),
  parse: z.literal("none"),
  link_names: z.literal("false"),
  blocks: z.preprocess((json) => JSON.parse(String(json)), z.tuple([SlackRichText, Actions.optional()])),
});
const Unfolding = z.object({ unfurl_links: z.literal("false"), unfurl_media: z.literal("false") });

const ok = (result: object = {}): Response => Response.json({ ok: true, ...result });
const refusal = (error: string): Response => Response.json({ ok: false, error });
const tsOf = (number: number): string => `1700000000.${String(number).padStart(6, "0")}`;

export class SlackStandIn extends StandIn {
  readonly name = "slack";
  readonly tokens = TOKENS;
  readonly owner = "UOWNER";
  readonly stranger = "USTRANGER";
  readonly mentioning = "<!channel> <@USTRANGER> <!subteam^S1> @here";
  /** Each is sent again on a new socket until it is acknowledged. */
  readonly unacknowledged = new Map<string, string>();
  socket?: WebSocket;
  readonly #stored = new Map<string, { name: string; content: string }>();
  readonly #told = new EventEmitter();

  say({ text, from = this.owner, chat, isAside, number = this.nextNumber(), file }: Saying): void {
    const thread = this.numberOfChat(chat);
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    if (file) this.#stored.set(`F${number}`, file);
    const files = file && [{ name: file.name, url_private_download: `${this.apiUrl}/files/F${number}` }];
    const event = {
      type: "message",
      user: from,
      ts: tsOf(number),
      subtype: file && "file_share",
      files,
      text: escaped,
    };
    const inThread = {
      ...event,
      channel: CHANNEL,
      thread_ts: tsOf(thread),
      text: isAside ? escaped : `<@${BOT}> ${escaped}`,
    };
    this.deliver(thread ? { ...inThread, channel_type: "channel" } : { ...event, channel: DIRECT, channel_type: "im" });
    if (thread && !isAside) this.deliver({ ...inThread, type: "app_mention" });
  }

  async press(ts: string, value: string, from: string): Promise<string> {
    const thread = this.numberOfChat(this.messages.get(ts)?.chat);
    const message = { ts, thread_ts: thread ? tsOf(thread) : undefined };
    const channel = { id: thread ? CHANNEL : DIRECT };
    this.#send("interactive", { type: "block_actions", user: { id: from }, channel, message, actions: [{ value }] });
    return (await once(this.#told, from))[0];
  }

  deliver(event: object): void {
    this.#send("events_api", { type: "event_callback", event_id: `Ev${this.nextNumber()}`, event });
  }

  protected override accept(socket: WebSocket): void {
    this.socket = socket;
    socket.on("message", (data) => this.unacknowledged.delete(JSON.parse(String(data)).envelope_id));
    for (const frame of ['{"type":"hello"}', ...this.unacknowledged.values()]) socket.send(frame);
  }

  protected async answer(request: Request): Promise<Response> {
    const [, method = "", id = ""] = new URL(request.url).pathname.split("/");
    const token = method === "apps.connections.open" ? TOKENS.SLACK_APP_TOKEN : TOKENS.SLACK_BOT_TOKEN;
    if (request.headers.get("authorization") !== `Bearer ${token}`) return refusal("invalid_auth");
    if (method === "files") return new Response(this.#stored.get(id)?.content);
    if (method === "upload") return this.#store(id, await request.formData());
    const form = Object.fromEntries(new URLSearchParams(await request.text()));
    switch (method) {
      case "auth.test":
        return ok({ user: "coppice", user_id: BOT });
      case "apps.connections.open":
        return ok({ url: this.apiUrl.replace("http", "ws") });
      case "chat.postMessage":
        return this.#fault("send") ?? (Unfolding.parse(form) && this.#write(Writing.parse(form)));
      case "chat.update":
        return this.#fault("edit") ?? this.#write(Writing.parse(form));
      case "chat.delete":
        return this.#fault("remove") ?? (this.messages.delete(form.ts ?? "") ? ok() : refusal("message_not_found"));
      case "chat.postEphemeral":
        this.#told.emit(form.user ?? "", form.text);
        return ok();
      case "files.getUploadURLExternal":
        return (
          this.#fault("file") ?? ok({ file_id: form.filename, upload_url: `${this.apiUrl}/upload/${form.filename}` })
        );
      case "files.completeUploadExternal":
        for (const { id } of JSON.parse(form.files ?? "")) {
          this.files.push({
            chat: this.#chatOf(form.channel_id, form.thread_ts),
            name: id,
            content: "",
            ...this.#stored.get(id),
          });
        }
        return ok();
      default:
        throw new Error(`No such method: ${method}`);
    }
  }

  #send(type: string, payload: object): void {
    const envelope_id = `E${this.nextNumber()}`;
    const frame = JSON.stringify({ type, envelope_id, payload });
    this.unacknowledged.set(envelope_id, frame);
    this.socket?.send(frame);
  }

  #chatOf(channel?: string, thread_ts = "0.-1"): string {
    return this.nameOfChat(channel === DIRECT ? 0 : Number(thread_ts.split(".")[1]));
  }

  #fault(kind: Parameters<StandIn["faultFor"]>[0]): Response | undefined {
    const fault = this.faultFor(kind);
    if (fault === "rate_limit") return new Response("", { status: 429, headers: { "retry-after": "1" } });
    return fault && refusal("internal_error");
  }

  #write({ channel, thread_ts, text, blocks: [richText, actions], ...edit }: z.infer<typeof Writing>): Response {
    const ts = edit.ts ?? tsOf(this.nextNumber());
    if (edit.ts && !this.messages.has(ts)) return refusal("message_not_found");
    const chat = this.messages.get(ts)?.chat ?? this.#chatOf(channel, thread_ts);
    const buttons = actions?.elements.map(({ text, value }) => ({ label: text.text, data: value })) ?? [];
    this.messages.set(ts, { chat, ...readSlack(text, richText), buttons });
    // A bot is told of its own messages.
    const own = { type: "message", channel, channel_type: channel === DIRECT ? "im" : "channel", ts, thread_ts };
    this.deliver(edit.ts ? { ...own, subtype: "message_changed" } : { ...own, user: BOT, bot_id: "B1", text });
    return ok({ ts });
  }

  async #store(name: string, form: FormData): Promise<Response> {
    this.#stored.set(name, { name, content: await z.instanceof(Blob).parse(form.get("body")).text() });
    return new Response("OK");
  }
}
