import { isNestedTooDeep, parseJson } from "@coppice/protocol";
import * as z from "zod";

const Envelope = z
  .object({
    error: z.unknown(),
    message: z.unknown(),
    detail: z.unknown(),
    // OpenRouter puts the words of the provider behind it here.
    metadata: z.object({ raw: z.unknown() }).catch({ raw: undefined }),
  })
  .partial();

function wordsOfText(text: string): string {
  if (/^\s*<(!doctype|html)/i.test(text)) {
    const title = /<title>([^<]*)/i.exec(text.slice(0, 4096))?.[1]?.trim();
    return title ? `a web page titled "${title}"` : "a web page";
  }
  const json = isNestedTooDeep(text) ? undefined : parseJson(text);
  return typeof json === "object" && json !== null ? wordsOf(json) : text;
}

/** The part of an error that is meant for people, out of whichever envelope a server or `fetch` put it in. */
export function wordsOf(detail: unknown): string {
  if (detail === undefined || detail === null) return "";
  if (typeof detail === "string") return wordsOfText(detail);
  if (detail instanceof AggregateError) return wordsOf(detail.errors[0]);
  if (detail instanceof Error) return wordsOf(detail.cause) || detail.message;
  if (Array.isArray(detail)) return detail.map(wordsOf).join("; ");
  const { error, message, detail: more, metadata } = Envelope.safeParse(detail).data ?? {};
  const parts = new Set([error, message, more, metadata?.raw].map(wordsOf).filter(Boolean));
  return [...parts].join(": ") || JSON.stringify(detail);
}
