import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { isNestedTooDeep, parseJson, type ToolCall } from "@coppice/protocol";
import type { Head } from "./format.ts";
import type { Tally } from "./tally.ts";

const CHUNK_BYTES = 1024 * 1024;
const HEAD_LINES = 200;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export async function readHead(path: string): Promise<Head> {
  const bytes = await buffer(createReadStream(path, { end: CHUNK_BYTES - 1 }));
  const text = bytes.toString().trimStart();
  return { bytes, text, records: text.split("\n", HEAD_LINES).map(parseJson).filter(isObject) };
}

async function* readLines(path: string): AsyncGenerator<string[]> {
  let rest = "";
  for await (const text of createReadStream(path, { encoding: "utf8", highWaterMark: CHUNK_BYTES })) {
    const lines: string[] = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield lines;
  }
  yield [rest];
}

/** The objects of a JSONL file. Blank lines are passed over; torn and damaged ones are counted. */
export async function* readRecords(path: string, tally: Tally): AsyncGenerator<Record<string, unknown>> {
  for await (const lines of readLines(path)) {
    for (const line of lines) {
      // A byte-order mark is white space to `trim`.
      const json = line.trim();
      if (!json) continue;
      const record = parseJson(json);
      if (isObject(record)) yield record;
      else tally.add("Damaged or half-written lines skipped");
    }
  }
}

/** From a date's text or epoch milliseconds. Empty if it is neither. */
export function isoTime(time: unknown): string {
  const date = new Date(typeof time === "string" || typeof time === "number" ? time : Number.NaN);
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date.toISOString() : "";
}

/** For a call whose arguments are given as text, which may be no JSON object. */
export function argumentsFromText(text: string): Pick<ToolCall, "arguments" | "rawArguments"> {
  if (!text.trim()) return { arguments: {} };
  const value = isNestedTooDeep(text) ? undefined : parseJson(text);
  return isObject(value) ? { arguments: value } : { arguments: {}, rawArguments: text };
}
