import { readFile, stat } from "node:fs/promises";
import { CoppiceError, messageOf } from "@coppice/protocol";
import type { Conversation, Format, Head, Unreadable } from "../format.ts";
import { isObject, readHead, readRecords } from "../reading.ts";
import type { Tally } from "../tally.ts";
import { conversationOf } from "./conversation.ts";

/** One JSON value is parsed in one go, and nothing else runs meanwhile. */
const MAX_DOCUMENT_BYTES = 128 * 2 ** 20;

const ROLE = /"role"\s*:\s*"(?:system|developer|user|assistant|tool|function)"/;
const CHATGPT = /"author"\s*:\s*\{\s*"role"/;
const MESSAGES = /"messages"\s*:\s*\[/;

function isMessagePerLine({ text, records }: Head): boolean {
  return text.startsWith("{") && typeof records[0]?.role === "string" && !MESSAGES.test(text);
}

function isLines(head: Head): boolean {
  return head.text.startsWith("{") && (/^[^\n]*(?:\}\s*\n\s*\{|$)/.test(head.text) || isMessagePerLine(head));
}

async function readDocument(path: string): Promise<unknown[]> {
  if ((await stat(path)).size > MAX_DOCUMENT_BYTES) {
    throw new CoppiceError(
      "too_large",
      `OpenAI messages as one JSON value may take ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB. Write one conversation a line.`,
    );
  }
  try {
    return [JSON.parse((await readFile(path, "utf8")).trim())].flat();
  } catch (error) {
    throw new CoppiceError(
      "invalid_request",
      `The file looks like OpenAI messages, but is not valid JSON: ${messageOf(error)}. Mend it, or save it again.`,
    );
  }
}

async function* read(path: string, tally: Tally): AsyncGenerator<Conversation | Unreadable> {
  const values = isLines(await readHead(path)) ? readRecords(path, tally) : await readDocument(path);
  const loose: unknown[] = [];
  let position = 0;
  for await (const value of values) {
    position++;
    const { messages, model } = isObject(value) ? value : { messages: undefined, model: undefined };
    if (messages === undefined) loose.push(value);
    else if (Array.isArray(messages)) yield conversationOf(messages, typeof model === "string" ? model : "", tally);
    else yield { failure: `Conversation ${position} has "messages" that are no list.` };
  }
  const conversation = await conversationOf(loose, "", tally);
  if (conversation.entries.length) yield conversation;
  else if (loose.length === position) {
    yield { failure: 'The file looks like OpenAI messages, but holds no whole message with "role" and "content".' };
  }
}

export const openAiMessages: Format = {
  name: "openai",
  title: "OpenAI messages",
  recognises: (head) =>
    ROLE.test(head.text) &&
    !CHATGPT.test(head.text) &&
    (/^\[\s*\{/.test(head.text) || (head.text.startsWith("{") && MESSAGES.test(head.text)) || isMessagePerLine(head)),
  read,
};
