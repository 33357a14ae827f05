import { parseJson, textOf } from "@coppice/protocol";
import { LogRecord } from "../records.ts";
import { LineReader } from "./line-reader.ts";

function patternFor(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
}

/** Finds a phrase, whatever its case, in titles and in the text of messages. */
export class Search {
  readonly #inText: RegExp;
  readonly #inJson: RegExp;

  constructor(phrase: string) {
    this.#inText = patternFor(phrase);
    this.#inJson = patternFor(JSON.stringify(phrase).slice(1, -1));
  }

  matches(text: string): boolean {
    return this.#inText.test(text);
  }

  async matchesLog(path: string): Promise<boolean> {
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
    const record = LogRecord.safeParse(parseJson(line)).data;
    return record?.type === "message" && this.matches(textOf(record.message));
  }
}
