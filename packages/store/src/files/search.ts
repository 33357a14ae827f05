import { isAscii } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { parseJson, searchTermsOf, textOf } from "@coppice/protocol";
import { asLogRecord } from "@coppice/session";
import escapeRegExp from "escape-string-regexp";
import { LineReader } from "./lines.ts";

const CHUNK_BYTES = 256 * 1024;
/** At least the longest term's size as JSON, so that a term is always whole in one chunk or the next. */
const OVERLAP_BYTES = 4096;
/** The longest that a search blocks the event loop at a time. */
const TURN_MS = 2;

function patternFor(text: string): RegExp {
  return new RegExp(escapeRegExp(text), "iu");
}

interface Term {
  inText: RegExp;
  inJson: RegExp;
  /** An ASCII term can be found among bytes that are not decoded, which is ten times as quick. */
  encoding: BufferEncoding;
}

function termOf(text: string): Term {
  return {
    inText: patternFor(text),
    inJson: patternFor(JSON.stringify(text).slice(1, -1)),
    encoding: isAscii(Buffer.from(text)) ? "latin1" : "utf8",
  };
}

/** Finds the sessions that have every term, whatever its case, in their title or in the text of any message. */
export class Search {
  readonly #terms: Term[];
  readonly #chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  #turnEnds = performance.now() + TURN_MS;

  constructor(query: string) {
    // The longest is the likeliest to rule a log out.
    this.#terms = searchTermsOf(query).map(termOf);
  }

  /** A file that cannot be read counts as no match, so that it does not fail the whole search. */
  async matchesSession(title: string, logPath: string): Promise<boolean> {
    const wanted = this.#terms.filter(({ inText }) => !inText.test(title));
    try {
      for (const term of wanted) if (!(await this.#occursIn(logPath, term))) return false;
      return !wanted.length || (await areInMessages(logPath, wanted));
    } catch {
      return false;
    }
  }

  /**
   * A quick scan that rules out most logs. It reads synchronously, since a trip to the thread pool takes longer than
   * most reads.
   */
  async #occursIn(path: string, { inJson, encoding }: Term): Promise<boolean> {
    const file = openSync(path, "r");
    try {
      for (let position = 0, size = CHUNK_BYTES; size === CHUNK_BYTES; position += CHUNK_BYTES - OVERLAP_BYTES) {
        if (performance.now() > this.#turnEnds) await this.#giveWay();
        size = readSync(file, this.#chunk, 0, CHUNK_BYTES, position);
        if (inJson.test(this.#chunk.toString(encoding, 0, size))) return true;
      }
      return false;
    } finally {
      closeSync(file);
    }
  }

  async #giveWay(): Promise<void> {
    await setImmediate();
    this.#turnEnds = performance.now() + TURN_MS;
  }
}

/** Only a line whose raw JSON holds a term is parsed, to rule out a match in an id or a field's name. */
function missingFrom(line: string, terms: Term[]): Term[] {
  if (!terms.some(({ inJson }) => inJson.test(line))) return terms;
  const record = asLogRecord(parseJson(line));
  const text = record?.type === "message" ? textOf(record.message) : "";
  return terms.filter(({ inText }) => !inText.test(text));
}

async function areInMessages(path: string, terms: Term[]): Promise<boolean> {
  const reader = await LineReader.open(path);
  let missing = terms;
  try {
    for (let lines = await reader?.next(); lines; lines = await reader?.next()) {
      for (const line of lines) missing = missingFrom(line, missing);
      if (!missing.length) return true;
    }
    return !missingFrom(reader?.rest ?? "", missing).length;
  } finally {
    await reader?.close();
  }
}
