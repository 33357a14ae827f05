// What a platform's adapter has to supply, and what the adapters share. The rest of this folder knows no more of them.

import { messageOf, systemCodeOf } from "@coppice/protocol";

export interface Button {
  label: string;
  /** Comes back with a press. At most 64 bytes. */
  data: string;
}

export function rowsOf(buttons: Button[], most: number): Button[][] {
  return Array.from({ length: Math.ceil(buttons.length / most) }, (_, row) =>
    buttons.slice(row * most, (row + 1) * most),
  );
}

export interface Outgoing {
  /** Untrusted: the adapter shows it so that it mentions no one, unfolds no link and breaks no markup. */
  markdown: string;
  /** An edit without them takes them away. */
  buttons?: Button[];
  /** It is sent without a notification. */
  isQuiet?: boolean;
  /** More text will follow, and a last edit without this. Only a chat that `showsDrafts` is told. */
  isDraft?: boolean;
}

export interface MessageLimit {
  most: number;
  /** How much of `most` this Markdown takes once it is rendered. */
  lengthOf(markdown: string): number;
}

/** One chat or thread. Each method makes one attempt, and throws `PlatformError`. */
export interface Chat {
  /** The same for as long as the chat lasts, and unlike any other on the platform. */
  id: string;
  /** The least time between two calls. */
  intervalMs: number;
  /** The platform has a way of its own to show a text that grows. */
  showsDrafts?: boolean;
  /** Gives the message's id. */
  send(message: Outgoing): Promise<string>;
  edit(messageId: string, message: Outgoing): Promise<void>;
  remove(messageId: string): Promise<void>;
  sendFile(name: string, bytes: Uint8Array): Promise<void>;
  /** Shows for a few seconds that the bot is at work. */
  showTyping?(): Promise<void>;
}

export interface Attachment {
  name: string;
  /** Throws, with the reason, if the platform will not give it. */
  download(): Promise<Blob>;
}

export interface IncomingMessage {
  chat: Chat;
  /** The same each time this message is delivered, and unlike any other in the chat. */
  id: string;
  senderId: string;
  /** As it was typed, less the mention of the bot. */
  text: string;
  attachments: Attachment[];
  /** Why it cannot be acted on. The chat is told this instead. */
  refusal?: string;
  /** False for a message in a thread that does not name the bot. It counts only if the thread has a session. */
  isAddressed: boolean;
}

export function cannotRead(what: string): string {
  return `I cannot read ${what}. Send text or a file.`;
}

export interface Press {
  chat: Chat;
  senderId: string;
  data: string;
}

/** No method throws or rejects. */
export interface Inbox {
  /** Resolves once the message has been acted on. Those of one chat are taken in the order of the calls. */
  message(message: IncomingMessage): Promise<void>;
  /** Gives a short reply that only the presser sees. */
  press(press: Press): Promise<string>;
  /** May be called more than once. */
  connected(botName: string): void;
  /** For a loss that the SDK mends by itself. */
  disconnected(reason: string): void;
}

export interface Platform {
  limit: MessageLimit;
  mostFileBytes: number;
  /** The least time between two edits in any chats, where the platform counts them together. */
  sharedEditIntervalMs?: number;
  /** The chat with this `id`. */
  chatWith(id: string): Chat;
  /** Hands over what comes in until the signal aborts or the connection ends. Rejects with `PlatformError`. */
  listen(inbox: Inbox, signal: AbortSignal): Promise<void>;
}

/** How far the bot has read, kept across a restart, for a platform that does not keep count itself. */
export interface Bookmark {
  readonly value: string | undefined;
  /** Never rejects. */
  set(value: string): Promise<void>;
}

export interface PlatformOptions {
  /** In the order of the platform's `CHANNEL_TOKENS`. */
  tokens: string[];
  apiUrl?: string;
  /** The senders who are obeyed. The inbox checks that, so this only says where to look for messages. */
  allowFrom: string[];
  bookmark: Bookmark;
  /** Tells whoever runs the server. */
  report(text: string): void;
}

/**
 * `transient`: the network or the platform failed, and another attempt may work. `gone`: there is no such message.
 * `refused`: another attempt would fail too, as with a wrong token.
 */
type PlatformFailure = "rate_limited" | "transient" | "gone" | "refused";

export class PlatformError extends Error {
  override readonly name = "PlatformError";

  constructor(
    readonly kind: PlatformFailure,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export const CALL_TIMEOUT_MS = 60_000;
export const FILE_TIMEOUT_MS = 300_000;

export const ignore = (): void => undefined;

/** Two clients of a platform's SDK, since a file needs a longer timeout than any other call. */
export type Clients<Client> = { calls: Client; files: Client };

export function clientsOf<Client>(create: (timeoutMs: number) => Client): Clients<Client> {
  return { calls: create(CALL_TIMEOUT_MS), files: create(FILE_TIMEOUT_MS) };
}

function causeOf(error: unknown): string {
  return systemCodeOf(error) ?? (error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error));
}

export function unreachable(error: unknown): PlatformError {
  return new PlatformError("transient", `The platform could not be reached (${causeOf(error)}).`);
}

/** A file that a user sent. A redirect is not followed: it would carry a token away, or lead to a page to sign in. */
export async function download(url: string, headers?: Record<string, string>): Promise<Blob> {
  const signal = AbortSignal.timeout(FILE_TIMEOUT_MS);
  const response = await fetch(url, { headers, redirect: "manual", signal }).catch((error: unknown) => {
    throw unreachable(error);
  });
  if (!response.ok) throw new Error(`The platform answered with status ${response.status}.`);
  return response.blob();
}

/** Gives a function that takes the tokens out of a text, also where they stand in an address. */
export function redacting(tokens: string[]): (text: string) => string {
  const forms = tokens.flatMap((token) => [token, encodeURIComponent(token)]);
  return (text) => forms.reduce((rest, form) => rest.replaceAll(form, "[redacted]"), text);
}
