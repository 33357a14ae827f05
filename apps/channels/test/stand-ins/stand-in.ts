import type { ChannelName } from "@coppice/protocol";
import type { WebSocket } from "ws";
import { Loopback } from "./loopback.ts";

/** One of the bot's messages, as a reader sees it now. */
export interface Seen {
  /** The name that the test gave the chat. */
  chat: string;
  /** With the markup parsed as the platform would. */
  text: string;
  /** The text of each code block. */
  code: string[];
  /** Whom the platform would notify because of the text. */
  mentions: string[];
  buttons: { label: string; data: string }[];
}

export interface Saying {
  text: string;
  /** Default: the owner. */
  from?: string;
  /** Any name. "direct", the default, is the private chat with the bot, and any other a thread that names the bot. */
  chat?: string;
  /** In a thread, it does not name the bot. */
  isAside?: boolean;
  /** The same number is the same message, delivered again. Default: a new one. */
  number?: number;
  file?: { name: string; content: string };
}

/** How the next send, edit or upload is answered. A rate limit lasts one second. */
export type Fault = "rate_limit" | "server_error";

type CallKind = "send" | "edit" | "remove" | "file" | "typing";

/** A platform's API on loopback, which refuses what the real one is documented to refuse. */
export abstract class StandIn {
  abstract readonly name: ChannelName;
  /** The variables that hold the tokens which it accepts. */
  abstract readonly tokens: Record<string, string>;
  abstract readonly owner: string;
  abstract readonly stranger: string;
  /** A text with each way that the platform has to mention someone. */
  abstract readonly mentioning: string;
  /** Enough lines of code to fill more than one message. */
  readonly linesInLongAnswer: number = 220;
  /** By id, in the order sent. */
  readonly messages = new Map<string, Seen>();
  readonly files: { chat: string; name: string; content: string }[] = [];
  /** Every call to a chat, refused ones included. `at` is by `performance.now()`. */
  readonly calls: { kind: CallKind; at: number }[] = [];
  /** Why calls were refused that the bot should never have made: too long, bad markup, within a rate limit. */
  readonly mistakes: string[] = [];
  readonly faults: Fault[] = [];

  readonly network = new Loopback(
    (request) => this.answer(request).catch((error: unknown) => this.#crash(error)),
    (socket) => this.accept?.(socket),
  );
  #limitedUntil = 0;
  #lastNumber = 1000;
  readonly #chatNames = ["direct"];

  get apiUrl(): string {
    return this.network.origin;
  }

  /** What is said while the bot is not connected waits for it. */
  abstract say(saying: Saying): void;
  /** Gives what the presser alone is told. */
  abstract press(messageId: string, data: string, from: string): Promise<string>;
  protected abstract answer(request: Request): Promise<Response>;
  protected accept?(socket: WebSocket): void;

  async start(): Promise<this> {
    await this.network.listen();
    return this;
  }

  textsIn(chat = "direct"): string[] {
    return [...this.messages.values()].filter((message) => message.chat === chat).map(({ text }) => text);
  }

  protected nextNumber(): number {
    return ++this.#lastNumber;
  }

  /** 0 for the private chat. */
  protected numberOfChat(name = "direct"): number {
    if (!this.#chatNames.includes(name)) this.#chatNames.push(name);
    return this.#chatNames.indexOf(name);
  }

  protected nameOfChat(number: number): string {
    return this.#chatNames[number] ?? "elsewhere";
  }

  /** Counts the call, and gives the fault that it meets. */
  protected faultFor(kind: CallKind): Fault | undefined {
    const at = performance.now();
    this.calls.push({ kind, at });
    if (kind === "typing" || kind === "remove") return undefined;
    if (at < this.#limitedUntil) this.mistakes.push(`A call within a rate limit: ${kind}.`);
    const fault = this.faults.shift();
    if (fault === "rate_limit") this.#limitedUntil = at + 1000;
    return fault;
  }

  /** A call that does not even have the right shape. */
  #crash(error: unknown): Response {
    this.mistakes.push(String(error));
    return new Response("{}", { status: 400, headers: { "content-type": "application/json" } });
  }
}
