import { isAscii } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { parseJson, textOf } from "@coppice/protocol";
import escapeRegExp from "escape-string-regexp";
import { asLogRecord } from "../records.ts";
import { LineReader } from "./line-reader.ts";

const CHUNK_BYTES = 256 * 1024;
/** No less than the longest phrase takes as JSON, so that one chunk or the next holds all of it. */
const OVERLAP_BYTES = 4096;
/** How long other work waits for a search. */
const TURN_MS = 2;

function patternFor(text: string): RegExp {
  return new RegExp(escapeRegExp(text), "iu");
}

/** Finds a phrase, whatever its case, in titles and in the text of messages. */
export class Search {
  readonly #inText: RegExp;
  readonly #inJson: RegExp;
  /** An ASCII phrase can be found among bytes that are not decoded, which is ten times as quick. */
  readonly #encoding: BufferEncoding;
  readonly #chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  #turnEnds = performance.now() + TURN_MS;

  constructor(phrase: string) {
    this.#inText = patternFor(phrase);
    this.#inJson = patternFor(JSON.stringify(phrase).slice(1, -1));
    this.#encoding = isAscii(Buffer.from(phrase)) ? "latin1" : "utf8";
  }

  /** One file that cannot be read hides no other's match. */
  async matchesSession(title: string, logPath: string): Promise<boolean> {
    try {
      return this.#inText.test(title) || ((await this.#occursIn(logPath)) && (await this.#isInMessage(logPath)));
    } catch {
      return false;
    }
  }

  /** Rules out most logs. It reads in place, since a trip to the thread pool takes longer than most reads do. */
  async #occursIn(path: string): Promise<boolean> {
    const file = openSync(path, "r");
    try {
      for (let position = 0, size = CHUNK_BYTES; size === CHUNK_BYTES; position += CHUNK_BYTES - OVERLAP_BYTES) {
        if (performance.now() > this.#turnEnds) await this.#giveWay();
        size = readSync(file, this.#chunk, 0, CHUNK_BYTES, position);
        if (this.#inJson.test(this.#chunk.toString(this.#encoding, 0, size))) return true;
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

  async #isInMessage(path: string): Promise<boolean> {
    const reader = await LineReader.open(path);
    try {
      for (let lines = await reader?.next(); lines; lines = await reader?.next()) {
        if (lines.some((line) => this.#matchesLine(line))) return true;
      }
      return this.#matchesLine(reader?.rest ?? "");
    } finally {
      await reader?.close();
    }
  }

  /** Only a line whose raw JSON holds the phrase is parsed, to rule out a match in an id or a field's name. */
  #matchesLine(line: string): boolean {
    if (!this.#inJson.test(line)) return false;
    const record = asLogRecord(parseJson(line));
    return record?.type === "message" && this.#inText.test(textOf(record.message));
  }
}
