import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@coppice/client";
import { type ChannelSettings, messageOf, previewOf } from "@coppice/protocol";
import { Conversation } from "./conversation/conversation.ts";
import { type Exchange, Line } from "./delivery/line.ts";
import { Pacer } from "./delivery/pacer.ts";
import type { Memory } from "./memory.ts";
import { type Chat, type Inbox, type IncomingMessage, type Platform, PlatformError, type Press } from "./platform.ts";
import { Recent } from "./recent.ts";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A connection that ends sooner makes the next pause longer, so that two readers of one bot do not race. */
const STEADY_MS = 120_000;
/** An idle conversation holds only the time of its last call, so any but the last few can go. */
const MOST_CONVERSATIONS = 200;

export interface ChannelOptions extends Pick<ChannelSettings, "allowFrom" | "streaming"> {
  name: string;
  client: Client;
  memory: Memory;
  /** Tells whoever runs the server. */
  report(text: string): void;
  redact(text: string): string;
}

/** One platform at work: keeps its connection, lets in the listed senders, and hands each chat to its conversation. */
export class Channel implements Inbox {
  readonly #exchange: Exchange;
  /** Those used last, oldest first. */
  readonly #conversations = new Map<string, Conversation>();
  readonly #strangers = new Recent();
  /** As it was last reported. */
  #isConnected?: boolean;

  constructor(
    private readonly platform: Platform,
    private readonly options: ChannelOptions,
  ) {
    this.#exchange = { platform, edits: new Pacer(), report: options.report };
  }

  /** Until the signal aborts, or the platform refuses the bot. Never rejects. */
  async listen(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      const since = performance.now();
      const error = await this.platform.listen(this, signal).catch((error: unknown) => error);
      if (signal.aborted) return;
      if (error instanceof PlatformError && error.kind === "refused") {
        return this.options.report(`${error.message} It stays off until Coppice is restarted.`);
      }
      const wasSteady = performance.now() - since > STEADY_MS;
      if (wasSteady) failures = 0;
      // Slack ends a sound connection every few hours.
      if (wasSteady && error === undefined) continue;
      this.disconnected(error === undefined ? "" : messageOf(error));
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS);
      const asked = (error instanceof PlatformError && error.retryAfterMs) || 0;
      await sleep(Math.max(pause, asked), undefined, { signal }).catch(() => undefined);
    }
  }

  async untilIdle(): Promise<void> {
    await Promise.all([...this.#conversations.values()].map((conversation) => conversation.untilIdle()));
  }

  connected(botName: string): void {
    if (!this.#isConnected) this.options.report(`Connected as ${botName}.`);
    this.#isConnected = true;
  }

  disconnected(reason: string): void {
    if (this.#isConnected !== false) this.options.report(`No connection; trying again. ${reason}`.trim());
    this.#isConnected = false;
  }

  async message(message: IncomingMessage): Promise<void> {
    const { chat, senderId, isAddressed } = message;
    if (!this.options.allowFrom.includes(senderId)) return isAddressed ? this.#turnAway(senderId) : undefined;
    await this.#conversationOf(chat).hear(message);
  }

  async press({ chat, senderId, data }: Press): Promise<string> {
    if (this.options.allowFrom.includes(senderId)) return this.#conversationOf(chat).press(data);
    this.#turnAway(senderId);
    return "You are not on this bot's list of senders.";
  }

  /** A stranger gets no answer. The report is how the owner learns their own id. */
  #turnAway(senderId: string): void {
    const { name, report } = this.options;
    if (this.#strangers.has(senderId)) return;
    this.#strangers.add(senderId);
    report(`Ignored the sender "${previewOf(senderId)}", who is not in channels.${name}.allowFrom in coppice.json.`);
  }

  #conversationOf(chat: Chat): Conversation {
    const conversations = this.#conversations;
    const key = `${this.options.name}:${chat.id}`;
    const conversation =
      conversations.get(key) ?? new Conversation(new Line(chat, this.#exchange), { ...this.options, key });
    conversations.delete(key);
    conversations.set(key, conversation);
    for (const [old, { isIdle }] of [...conversations].slice(0, -MOST_CONVERSATIONS)) {
      if (isIdle) conversations.delete(old);
    }
    return conversation;
  }
}
