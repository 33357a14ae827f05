import { type SentRequest, shellQuoted } from "@coppice/protocol";
import { readAnthropic } from "./anthropic.ts";
import { readChatCompletions } from "./chat-completions.ts";
import type { ParsedRequest } from "./parsed-request.ts";
import { readResponses } from "./responses.ts";

interface WireFormat {
  read(body: unknown): ParsedRequest | undefined;
  /** For a shell to expand: a key appears only as the name of its variable. */
  headers: string[];
}

const CHAT_COMPLETIONS: WireFormat = { read: readChatCompletions, headers: ["Authorization: Bearer $OPENAI_API_KEY"] };

/** By `SentRequest.protocol`. A request in any other is shown as raw JSON only. */
const FORMATS = new Map<string, WireFormat>([
  ["chat-completions", CHAT_COMPLETIONS],
  ["responses", { ...CHAT_COMPLETIONS, read: readResponses }],
  [
    "anthropic",
    { read: readAnthropic, headers: ["Authorization: Bearer $ANTHROPIC_API_KEY", "anthropic-version: 2026-10-21"] },
  ],
  ["demo", CHAT_COMPLETIONS],
]);

/** The demo model has no URL, so its curl command takes the server from a variable. */
const ANY_SERVER = '"$OPENAI_BASE_URL/chat/completions"';

export function parseRequest({ protocol, body }: SentRequest): ParsedRequest | undefined {
  return FORMATS.get(protocol)?.read(body);
}

/** The body goes through a built-in `printf`, since one argument of a program may hold only 128 KB. */
export function curlOf({ protocol, url, body }: SentRequest): string {
  const headers = ["Content-Type: application/json", ...(FORMATS.get(protocol)?.headers ?? [])];
  return [
    `printf '%s' ${shellQuoted(JSON.stringify(body))} |\ncurl --no-buffer --globoff ${url ? shellQuoted(url) : ANY_SERVER}`,
    ...headers.map((header) => `-H "${header}"`),
    "--data-binary @-",
  ].join(" \\\n  ");
}
