import { once } from "node:events";
import { REST } from "@discordjs/rest";
import { WebSocketManager, WebSocketShardEvents } from "@discordjs/ws";
import {
  GatewayCloseCodes,
  GatewayDispatchEvents,
  GatewayIntentBits,
  InteractionResponseType,
  MessageFlags,
  Routes,
} from "discord-api-types/v10";
import type { Clients } from "../platform.ts";
import {
  type Chat,
  clientsOf,
  type Inbox,
  type MessageLimit,
  type Platform,
  PlatformError,
  type PlatformOptions,
} from "../platform.ts";
import { chatAt, fail, wrongToken } from "./chat.ts";
import { Bot, Message, Press, Ready } from "./events.ts";
import { asMarkup } from "./markup.ts";
import { Receiver } from "./receiver.ts";

/** Neither intent needs Discord's approval. */
const INTENTS = GatewayIntentBits.GuildMessages | GatewayIntentBits.DirectMessages;
/** The SDK's code for when Discord asks it to connect anew, as it does every few hours. */
const ASKED_TO_RESUME = 4200;

export const limit: MessageLimit = { most: 2000, lengthOf: (markdown) => asMarkup(markdown).length };

export class Discord implements Platform {
  readonly limit = limit;
  readonly mostFileBytes = 10_000_000;
  readonly #token: string;
  readonly #clients: Clients<REST>;
  readonly #history: REST;

  constructor(private readonly options: PlatformOptions) {
    const [token = ""] = options.tokens;
    const api = (options.apiUrl ?? "https://discord.com/api").replace(/\/+$/, "");
    const oneAttempt = { api, retries: 0, rejectOnRateLimit: () => true };
    this.#clients = clientsOf((timeout) => new REST({ ...oneAttempt, timeout }).setToken(token));
    this.#token = token;
    this.#history = new REST({ api }).setToken(token);
  }

  /** Once it is connected, the SDK mends a lost connection by itself. */
  chatWith(id: string): Chat {
    return chatAt(this.#clients, id);
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const rest = this.#clients.calls;
    const bot = Bot.parse(await rest.get(Routes.user()).catch(fail));
    const gateway = new WebSocketManager({ token: this.#token, intents: INTENTS, rest });
    const receiver = new Receiver({ ...this.options, inbox, bot, clients: this.#clients, history: this.#history });
    gateway.on(WebSocketShardEvents.Dispatch, ({ t: name, d: data }) => {
      if (name === GatewayDispatchEvents.Ready) receiver.started(Ready.parse(data).guilds.map(({ id }) => id));
      if (name === GatewayDispatchEvents.Resumed) receiver.resumed();
      if (name === GatewayDispatchEvents.Ready || name === GatewayDispatchEvents.Resumed) inbox.connected(bot.username);
      const message = name === GatewayDispatchEvents.MessageCreate && Message.safeParse(data).data;
      if (message) receiver.receive(message);
      if (name === GatewayDispatchEvents.InteractionCreate) void this.#press(inbox, Press.safeParse(data).data);
    });
    signal.throwIfAborted();
    const refusal = new Promise<never>((_resolve, reject) => {
      gateway.on(WebSocketShardEvents.Error, ({ message }) => reject(new PlatformError("refused", `${message}.`)));
      gateway.on(WebSocketShardEvents.Closed, (code) => {
        if (code === GatewayCloseCodes.AuthenticationFailed) reject(wrongToken());
        else if (code !== ASKED_TO_RESUME && !signal.aborted) inbox.disconnected(`The gateway closed (${code}).`);
      });
    });
    await Promise.race([gateway.connect().catch(fail), refusal]);
    if (!signal.aborted) await Promise.race([once(signal, "abort"), refusal]);
    await gateway.destroy();
  }

  async #press(inbox: Inbox, press: Press | undefined): Promise<void> {
    const senderId = (press?.member?.user ?? press?.user)?.id;
    if (!press || !senderId) return;
    const { id, token, channel_id, data } = press;
    const content = await inbox.press({ chat: chatAt(this.#clients, channel_id), senderId, data: data.custom_id });
    const body = {
      type: InteractionResponseType.ChannelMessageWithSource,
      data: { content, flags: MessageFlags.Ephemeral, allowed_mentions: { parse: [] } },
    };
    await this.#clients.calls.post(Routes.interactionCallback(id, token), { body, auth: false }).catch(() => undefined);
  }
}
