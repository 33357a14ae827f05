import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@coppice/client";
import { type ChannelSettings, messageOf, previewOf } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import { Conversation } from "./conversation/conversation.ts";
import { Outbox, Pacer, type SharedByChats } from "./delivery/outbox.ts";
import { type Memory, recentIds } from "./memory.ts";
import { type Chat, type Inbox, type IncomingMessage, type Platform, PlatformError, type Press } from "./platform.ts";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A connection that ends sooner makes the next pause longer, so that two readers of one bot do not race. */
const STEADY_MS = 120_000;
/** An idle conversation holds only the time of its last call, so any but the last few can go. */
const MOST_CONVERSATIONS = 200;

interface ChannelOptions extends Pick<ChannelSettings, "allowFrom" | "streaming"> {
  name: string;
  client: Client;
  memory: Memory;
  /** Tells whoever runs the server. */
  report(text: string): void;
  redact(text: string): string;
}

/** Runs one platform: keeps its connection, lets in the listed senders, and hands each chat to its conversation. */
export class Channel implements Inbox {
  readonly #shared: SharedByChats;
  readonly #conversations = new LRUCache<string, Conversation>({
    max: MOST_CONVERSATIONS,
    dispose: (conversation, key) => {
      this.#evicted.set(key, conversation);
      void conversation.untilIdle().then(() => this.#evicted.delete(key));
    },
  });
  /** Conversations that were evicted from the cache, kept until their work is done. */
  readonly #evicted = new Map<string, Conversation>();
  readonly #strangers = recentIds();
  /** As it was last reported. */
  #isConnected?: boolean;

  constructor(
    private readonly platform: Platform,
    private readonly options: ChannelOptions,
  ) {
    this.#shared = { platform, edits: new Pacer(), report: options.report };
  }

  /** Goes on with the answers that were under way when the last server stopped. */
  resume(): void {
    for (const [runId, { chatId }] of [...this.options.memory.deliveries])
      this.#conversationOf(this.platform.chatWith(chatId)).deliver(runId);
  }

  /** Shows no more of any run. Resolves once all that was done is remembered. */
  async leave(): Promise<void> {
    this.#shared.isLeaving = true;
    await this.untilIdle();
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
      // Slack ends a healthy connection every few hours.
      if (wasSteady && error === undefined) continue;
      this.disconnected(error === undefined ? "" : messageOf(error));
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS);
      const asked = (error instanceof PlatformError && error.retryAfterMs) || 0;
      await sleep(Math.max(pause, asked), undefined, { signal }).catch(() => undefined);
    }
  }

  async untilIdle(): Promise<void> {
    await Promise.all([...this.#conversations.values(), ...this.#evicted.values()].map((each) => each.untilIdle()));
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
    if (!this.options.allowFrom.includes(senderId)) return isAddressed ? this.#reportStranger(senderId) : undefined;
    await this.#conversationOf(chat).receive(message);
  }

  async press({ chat, senderId, data }: Press): Promise<string> {
    if (this.options.allowFrom.includes(senderId)) return this.#conversationOf(chat).press(data);
    this.#reportStranger(senderId);
    return "You are not on this bot's list of senders.";
  }

  /** A stranger gets no answer. The report is how the owner learns their own id. */
  #reportStranger(senderId: string): void {
    const { name, report } = this.options;
    if (this.#strangers.has(senderId)) return;
    this.#strangers.set(senderId, true);
    report(`Ignored the sender "${previewOf(senderId)}", who is not in channels.${name}.allowFrom in coppice.json.`);
  }

  #conversationOf(chat: Chat): Conversation {
    const key = `${this.options.name}:${chat.id}`;
    const known = this.#conversations.get(key) ?? this.#evicted.get(key);
    const conversation = known ?? new Conversation(new Outbox(chat, this.#shared), { ...this.options, key });
    this.#conversations.set(key, conversation);
    return conversation;
  }
}
