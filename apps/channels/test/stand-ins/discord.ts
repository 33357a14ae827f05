import { EventEmitter, once } from "node:events";
import type { WebSocket } from "ws";
import * as z from "zod";
import { readDiscord } from "./readers.ts";
import { type Saying, StandIn } from "./stand-in.ts";

const TOKEN = "stand-in.discord.token";
const BOT = { id: "900", username: "coppice", bot: true };
const [GUILD, HIDDEN_CHANNEL, FIRST_CHANNEL] = ["300", "499", 500];
const [HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK] = [1, 2, 6, 10, 11];
const [MESSAGE_CONTENT, SUPPRESS_EMBEDS, EPHEMERAL] = [1 << 15, 1 << 2, 1 << 6];

const Button = z.object({ type: z.literal(2), label: z.string(), custom_id: z.string().max(100) });
const Writing = z.object({
  content: z.string(),
  allowed_mentions: z.object({ parse: z.tuple([]) }).optional(),
  flags: z.number().refine((flags) => flags & SUPPRESS_EMBEDS),
  components: z.array(z.object({ type: z.literal(1), components: z.array(Button).min(1).max(5) })).optional(),
});
const Callback = z.object({ type: z.literal(4), data: z.object({ content: z.string(), flags: z.literal(EPHEMERAL) }) });
const Frame = z.object({ op: z.number(), d: z.unknown() });
const Greeting = z.object({ token: z.string(), intents: z.number().default(0), seq: z.number().optional() });

export const idAt = (ms: number, count = 0): string =>
  String((BigInt(ms - Date.UTC(2015, 0)) << 22n) + BigInt(count + 1));
const done = (): Response => new Response(null, { status: 204 });
const refusal = (status: number, code: number, message: string): Response =>
  Response.json({ code, message }, { status });

export class DiscordStandIn extends StandIn {
  readonly name = "discord";
  readonly tokens = { DISCORD_BOT_TOKEN: TOKEN };
  readonly owner = "1234567890123456789";
  readonly stranger = "7";
  readonly mentioning = "@everyone @here <@7> <@&8>";
  socket?: WebSocket;
  hadSession = false;
  /** So many requests for a channel's history fail. */
  historyFaults = 0;
  /** What people wrote, oldest first. */
  readonly #history: { id: string; channel_id: string }[] = [];
  readonly #ids = new Map<number, string>();
  /** What was sent in the gateway's present session, and what waits for a socket. */
  #sent: object[] = [];
  readonly #waiting: [string, object][] = [];
  readonly #stored = new Map<string, string>();
  readonly #told = new EventEmitter();

  /** `more` has further fields of the message. */
  say({ text, from = this.owner, chat, isAside, number = this.nextNumber(), file }: Saying, more: object = {}): void {
    const thread = this.numberOfChat(chat);
    if (file) this.#stored.set(String(number), file.content);
    const attachments = file ? [{ filename: file.name, url: `${this.apiUrl}/attachments/${number}` }] : [];
    const words = !thread
      ? { content: text }
      : isAside
        ? { content: "" }
        : { content: `<@${BOT.id}> ${text}`, mentions: [BOT] };
    const id = this.#ids.get(number) ?? idAt(Date.now(), this.#ids.size);
    const { channel_id, guild_id } = this.#placeOf(chat);
    const message = { type: 0, id, channel_id, author: { id: from }, attachments, ...words, ...more };
    if (!this.#ids.has(number)) this.#history.push(message);
    this.#ids.set(number, id);
    this.#dispatch("MESSAGE_CREATE", { ...message, guild_id });
  }

  async press(messageId: string, custom_id: string, from: string): Promise<string> {
    const [id, place] = [String(this.nextNumber()), this.#placeOf(this.messages.get(messageId)?.chat)];
    const presser = place.guild_id ? { member: { user: { id: from } } } : { user: { id: from } };
    this.#dispatch("INTERACTION_CREATE", { type: 3, id, token: "once", data: { custom_id }, ...place, ...presser });
    return (await once(this.#told, id))[0];
  }

  protected override accept(socket: WebSocket): void {
    socket.send(JSON.stringify({ op: HELLO, d: { heartbeat_interval: 41_250 } }));
    socket.on("message", (data) => {
      const { op, d } = Frame.parse(JSON.parse(String(data)));
      if (op === HEARTBEAT) socket.send(JSON.stringify({ op: HEARTBEAT_ACK }));
      if (op === IDENTIFY || op === RESUME) this.#greet(socket, Greeting.parse(d));
    });
  }

  protected async answer(request: Request): Promise<Response> {
    const path = decodeURIComponent(new URL(request.url).pathname);
    const [first = "", second = ""] = path.match(/(?<=\/)\d+/g) ?? [];
    const route = `${request.method} ${path.replace(/(?<=\/)\d+/g, "N")}`;
    if (route === "GET /attachments/N") return new Response(this.#stored.get(first));
    if (route === "POST /v10/interactions/N/once/callback") {
      this.#told.emit(first, Callback.parse(await request.json()).data.content);
      return done();
    }
    if (request.headers.get("authorization") !== `Bot ${TOKEN}`) return refusal(401, 0, "401: Unauthorized");
    const chat = this.nameOfChat(Number(first) - FIRST_CHANNEL);
    const session_start_limit = { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 };
    switch (route) {
      case "GET /v10/users/@me":
        return Response.json(BOT);
      case "GET /v10/gateway/bot":
        return Response.json({ url: this.#gatewayUrl, shards: 1, session_start_limit });
      case "POST /v10/users/@me/channels":
        return Response.json(this.#channel(String(FIRST_CHANNEL)));
      case "GET /v10/guilds/N/channels":
        return Response.json([{ id: HIDDEN_CHANNEL, last_message_id: idAt(Date.now()) }]);
      case "GET /v10/guilds/N/threads/active": {
        const ids = new Set(this.#history.map(({ channel_id }) => channel_id));
        ids.delete(String(FIRST_CHANNEL));
        return Response.json({ threads: [...ids].map((id) => this.#channel(id)) });
      }
      case "GET /v10/channels/N/messages":
        return this.#page(first, new URL(request.url).searchParams);
      case "POST /v10/channels/N/messages":
        if (request.headers.get("content-type") !== "application/json")
          return this.#fault("file") ?? this.#upload(chat, request);
        return this.#fault("send") ?? this.#write(String(this.nextNumber()), chat, await request.json());
      case "PATCH /v10/channels/N/messages/N":
        if (!this.messages.has(second)) return refusal(404, 10_008, "Unknown Message");
        return this.#fault("edit") ?? this.#write(second, chat, await request.json());
      case "DELETE /v10/channels/N/messages/N":
        return (
          this.#fault("remove") ?? (this.messages.delete(second) ? done() : refusal(404, 10_008, "Unknown Message"))
        );
      case "POST /v10/channels/N/typing":
        return this.#fault("typing") ?? done();
      default:
        throw new Error(`No such route: ${route}`);
    }
  }

  get #gatewayUrl(): string {
    return this.apiUrl.replace("http", "ws");
  }

  #placeOf(chat?: string): { channel_id: string; guild_id?: string } {
    const thread = this.numberOfChat(chat);
    return { channel_id: String(FIRST_CHANNEL + thread), guild_id: thread ? GUILD : undefined };
  }

  #channel(id: string): object {
    return { id, last_message_id: this.#history.findLast(({ channel_id }) => channel_id === id)?.id ?? null };
  }

  #page(channel: string, query: URLSearchParams): Response {
    if (channel === HIDDEN_CHANNEL) return refusal(403, 50_001, "Missing Access");
    if (this.historyFaults-- > 0) return new Response("Bad Gateway", { status: 502 });
    const limit = z.coerce
      .number()
      .max(100)
      .parse(query.get("limit") ?? 50);
    const before = BigInt(query.get("before") ?? 2n ** 64n);
    const earlier = this.#history.filter(({ id, channel_id }) => channel_id === channel && BigInt(id) < before);
    return Response.json(earlier.slice(-limit).reverse());
  }

  #greet(socket: WebSocket, { token, intents, seq }: z.infer<typeof Greeting>): void {
    if (token !== TOKEN) socket.close(4004);
    else if (intents & MESSAGE_CONTENT) socket.close(4014);
    else this.#open(socket, seq);
  }

  #open(socket: WebSocket, seq?: number): void {
    // A new session gets nothing from before it. The first is let off, so that tests need not wait for it.
    if (seq === undefined && this.hadSession) this.#waiting.length = 0;
    this.hadSession = true;
    this.socket = socket;
    if (seq === undefined) this.#sent = [];
    for (const frame of this.#sent.slice(seq)) socket.send(JSON.stringify(frame));
    if (seq !== undefined) this.#dispatch("RESUMED", {});
    else
      this.#dispatch("READY", {
        user: BOT,
        guilds: [{ id: GUILD }],
        session_id: "session",
        resume_gateway_url: this.#gatewayUrl,
      });
    for (const [name, data] of this.#waiting.splice(0)) this.#dispatch(name, data);
  }

  #dispatch(name: string, data: object): void {
    if (!this.socket || this.socket.readyState !== this.socket.OPEN) {
      this.#waiting.push([name, data]);
      return;
    }
    const frame = { op: 0, t: name, s: this.#sent.length + 1, d: data };
    this.#sent.push(frame);
    this.socket.send(JSON.stringify(frame));
  }

  #fault(kind: Parameters<StandIn["faultFor"]>[0]): Response | undefined {
    const fault = this.faultFor(kind);
    if (fault === "rate_limit")
      return Response.json({ retry_after: 1 }, { status: 429, headers: { "retry-after": "1" } });
    return fault && new Response("Bad Gateway", { status: 502 });
  }

  #write(id: string, chat: string, body: unknown): Response {
    const { content, allowed_mentions, components } = Writing.parse(body);
    const standing = this.messages.get(id);
    const buttons = components
      ?.flatMap((row) => row.components)
      .map(({ label, custom_id }) => ({ label, data: custom_id }));
    const mentions = allowed_mentions ? [] : (content.match(/@everyone|@here|<@&?\d+>/g) ?? []);
    this.messages.set(id, { chat, ...readDiscord(content), mentions, buttons: buttons ?? standing?.buttons ?? [] });
    // A bot is told of its own messages.
    if (!standing) this.#dispatch("MESSAGE_CREATE", { type: 0, id, author: BOT, content, ...this.#placeOf(chat) });
    return Response.json({ id });
  }

  async #upload(chat: string, request: Request): Promise<Response> {
    const file = z.instanceof(File).parse((await request.formData()).get("files[0]"));
    this.files.push({ chat, name: file.name, content: await file.text() });
    return Response.json({ id: String(this.nextNumber()) });
  }
}
