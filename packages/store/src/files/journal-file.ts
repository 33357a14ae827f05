import { appendFileSync, fstatSync, ftruncateSync, mkdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { writing } from "@coppice/protocol";
import { eventsOf } from "../json-lines.ts";
import type { JournalReader, JournalWriter } from "../store.ts";
import { appendLines, LineReader } from "./lines.ts";

export function writeJournal(path: string): Promise<JournalWriter> {
  return writing(path, async () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = await open(path, "a+", 0o600);
    let size: number;
    try {
      size = await appendLines(file.fd, fstatSync(file.fd).size, "");
    } catch (error) {
      await file.close();
      throw error;
    }
    // A write to the page cache takes less time than handing it to the thread pool would.
    const append = (lines: string): void => {
      try {
        appendFileSync(file.fd, lines);
        size += Buffer.byteLength(lines);
      } catch (error) {
        // The write failed, so no reader gets these events. Cut off whatever part was written.
        ftruncateSync(file.fd, size);
        throw error;
      }
    };
    return {
      append: (events) => writing(path, () => append([...events, ""].join("\n"))),
      sync: () => writing(path, () => file.datasync()),
      close: () => file.close(),
    };
  });
}

export async function readJournal(path: string, options: { deltas: boolean }): Promise<JournalReader | undefined> {
  const reader = await LineReader.open(path);
  if (!reader) return undefined;
  return {
    async next() {
      const lines = await reader.next();
      return lines && eventsOf(lines, options);
    },
    close: () => reader.close(),
  };
}
