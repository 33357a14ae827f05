import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { CoppiceError, isObject, parseJson } from "@coppice/protocol";
import { JSONParser } from "@streamparser/json";
import { DecodeStream } from "encoding-sniffer";
import type { Conversation, Head, Tally } from "./format.ts";
import { MemoryBudget } from "./memory-budget.ts";

/**
 * Parses one JSON text piece by piece, with room in between for other work. Gives the whole of it (`$`), or each of its
 * elements (`$.*`). Broken JSON throws, after the elements that came before it.
 */
export async function* readValues(
  pieces: AsyncIterable<string> | Iterable<Uint8Array>,
  path: "$" | "$.*",
): AsyncGenerator<unknown> {
  const parser = new JSONParser({ paths: [path], keepStack: false });
  const values: unknown[] = [];
  let failure: Error | undefined;
  parser.onValue = ({ value }) => values.push(value);
  parser.onError = (error) => {
    failure ??= error;
  };
  for await (const piece of pieces) {
    parser.write(piece);
    yield* values.splice(0);
    if (failure) throw failure;
    await setImmediate();
  }
  if (!parser.isEnded) throw new Error("The file is cut short");
}

const HEAD_BYTES = 2 ** 20;
const HEAD_LINES = 200;
const CHUNK_BYTES = 2 ** 18;
/** A line up to this long is charged to the budget after it is parsed, a longer one before. At least a chunk. */
const SHORT_LINE = CHUNK_BYTES;
/** Parsing more than this in one go would hold up other sessions. */
const LONG_LINE = 4 * 2 ** 20;
/** Half of what a string can hold. */
const LONGEST_LINE = 256 * 2 ** 20;

export function openBytes(path: string, end?: number): Readable {
  return createReadStream(path, { end, highWaterMark: CHUNK_BYTES });
}

/** The bytes as text, with `\n` for each `\r`. JSON holds neither in a string, so only its white space changes. */
export async function* jsonText(bytes: Readable, budget?: MemoryBudget): AsyncGenerator<string> {
  // A failure of either stream reaches the loop.
  const decoded = pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: "utf-8" }), () => undefined);
  for await (const piece of decoded) {
    const text: string = piece.includes("\r") ? piece.replace(/\r\n?/g, "\n") : piece;
    budget?.take(text);
    yield text;
  }
}

function parseRecord(json: string): unknown {
  // Checking the braces first is far quicker than letting the parser throw.
  return json.startsWith("{") && json.endsWith("}") ? parseJson(json) : undefined;
}

async function parseLongRecord(json: string): Promise<unknown> {
  const bytes = Buffer.from(json);
  const pieces = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) =>
    bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
  );
  let record: unknown;
  try {
    for await (const value of readValues(pieces, "$")) record = value;
    return record;
  } catch {
    return undefined;
  }
}

export async function readHead(path: string): Promise<Head> {
  let whole = "";
  for await (const piece of jsonText(openBytes(path, HEAD_BYTES - 1))) whole += piece;
  const text = whole.trimStart();
  const lines = text.split("\n", HEAD_LINES);
  return { text, records: lines.map((line) => parseRecord(line.trim())).filter(isObject) };
}

async function* readLines(path: string, budget: MemoryBudget): AsyncGenerator<string[]> {
  let rest = "";
  for await (const text of jsonText(openBytes(path))) {
    const lines = text.split("\n");
    const [end = ""] = lines;
    // A line that grows long is charged as it comes: first all that there is of it, and then each further piece.
    if (rest.length + end.length > SHORT_LINE) budget.take(rest.length > SHORT_LINE ? end : `\n${rest}${end}`);
    lines[0] = rest + end;
    rest = lines.pop() ?? "";
    yield lines;
    if (rest.length <= LONGEST_LINE) continue;
    throw new CoppiceError(
      "too_large",
      `A line is over ${LONGEST_LINE / 2 ** 20} MiB, so the file was not read from there on. Take that line out.`,
    );
  }
  yield [rest];
}

/**
 * The objects of a JSONL file. Blank lines are passed over; torn and damaged ones are counted. A format that has several
 * conversations in a file brings a `budget`, and renews it for each.
 */
export async function* readRecords(
  path: string,
  tally: Tally,
  budget = new MemoryBudget(),
): AsyncGenerator<Record<string, unknown>> {
  for await (const lines of readLines(path, budget)) {
    for (const line of lines) {
      // Where files were joined, a line may open with a byte-order mark, which is white space to `trim`.
      const json = line.trim();
      if (!json) continue;
      const record = json.length > LONG_LINE ? await parseLongRecord(json) : parseRecord(json);
      if (line.length <= SHORT_LINE) budget.takeParsed(json, record);
      if (isObject(record)) yield record;
      else tally.add("Damaged or half-written lines skipped");
    }
  }
}

/** Reads a JSONL file in which each record of the type `session` is the header of another conversation. */
export async function* readSessions(
  path: string,
  tally: Tally,
  open: (header: Record<string, unknown>) => { add(record: Record<string, unknown>): void; conversation: Conversation },
): AsyncGenerator<Conversation> {
  let session: ReturnType<typeof open> | undefined;
  const budget = new MemoryBudget();
  for await (const record of readRecords(path, tally, budget)) {
    if (record.type === "session") {
      if (session) yield session.conversation;
      budget.renew();
      session = open(record);
    } else if (session) session.add(record);
    else tally.add("Unknown or malformed records skipped");
  }
  if (session) yield session.conversation;
}
