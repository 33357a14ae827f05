import type { ChannelName } from "@coppice/protocol";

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
  /** The same number is the same message, delivered again. Default: a new one. */
  number?: number;
  file?: { name: string; content: string };
}

/** How the next send, edit or upload is answered. A rate limit lasts one second. */
export type Fault = "rate_limit" | "server_error";

/** A platform's API on loopback, which refuses what the real one is documented to refuse. */
export abstract class StandIn {
  abstract readonly name: ChannelName;
  /** The variables that hold the tokens which it accepts. */
  abstract readonly tokens: Record<string, string>;
  abstract readonly owner: string;
  abstract readonly stranger: string;
  /** A text with each way that the platform has to mention someone. */
  abstract readonly mentioning: string;
  /** By id, in the order sent. */
  readonly messages = new Map<string, Seen>();
  readonly files: { chat: string; name: string; content: string }[] = [];
  /** Every call to a chat, refused ones included. `at` is by `performance.now()`. */
  readonly calls: { kind: "send" | "edit" | "remove" | "file" | "typing"; at: number }[] = [];
  /** Why calls were refused that the bot should never have made: too long, bad markup, within a rate limit. */
  readonly mistakes: string[] = [];
  readonly faults: Fault[] = [];

  abstract get apiUrl(): string;
  /** What is said while the bot is not connected waits for it. */
  abstract say(saying: Saying): void;
  /** Gives what the presser alone is told, or nothing if the platform tells them nothing. */
  abstract press(messageId: string, data: string, from: string): Promise<string>;
  /** Cuts every connection, as a failing network would. The next ones work. */
  abstract dropConnections(): void;
  abstract close(): Promise<void>;

  textsIn(chat = "direct"): string[] {
    return [...this.messages.values()].filter((message) => message.chat === chat).map(({ text }) => text);
  }
}
