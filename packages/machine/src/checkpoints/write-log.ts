import { appendFile, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { attempt } from "../system/errors.ts";
import { overlap } from "../system/paths.ts";
import type { OtherWrite } from "./writes.ts";

const Line = z.object({
  at: z.number(),
  sessionId: z.string(),
  root: z.string(),
  machine: z.string().optional(),
  from: z.string().optional(),
  to: z.string(),
});

/** Skips a line that a crash has cut short. */
const parse = (line: string): OtherWrite | [] => attempt(() => Line.parse(JSON.parse(line))) ?? [];
const lineOf = (write: OtherWrite): string => `\n${JSON.stringify(write)}`;

export type FolderPlace = Pick<OtherWrite, "root" | "machine">;

/** Whether work in one folder can show in the other. */
export function isNearby(a: FolderPlace, b: FolderPlace): boolean {
  return a.machine === b.machine && overlap(a.root, b.root);
}

interface Call extends FolderPlace {
  sessionId: string;
  text: string;
}

/**
 * What every session has written to the user's own folders, so that each can tell the others' work from its own. It is
 * apart from the sessions' logs because the files outlast a session that is deleted.
 */
export class WriteLog {
  /** The tool calls that are at work now. */
  readonly calls = new Set<Call>();
  readonly #file: string;
  readonly #inTurn = pLimit(1);
  #writes?: OtherWrite[];

  constructor(storeFolder: string) {
    this.#file = join(storeFolder, "writes.jsonl");
  }

  add(write: OtherWrite): Promise<void> {
    return this.#with(async (writes) => {
      writes.push(write);
      await appendFile(this.#file, lineOf(write), { mode: 0o600 });
    });
  }

  /** The other sessions' writes to a folder, oldest first. */
  between(sessionId: string, folder: FolderPlace, after: number, until = Infinity): Promise<OtherWrite[]> {
    const isWanted = (write: OtherWrite): boolean =>
      write.at > after && write.at <= until && write.sessionId !== sessionId && isNearby(write, folder);
    return this.#with((writes) => writes.filter(isWanted).sort((a, b) => a.at - b.at));
  }

  /** Drops the writes that are not needed, and gives the states of the rest. */
  prune(isNeeded: (write: OtherWrite) => boolean): Promise<string[]> {
    return this.#with(async (writes) => {
      const kept = writes.filter(isNeeded);
      if (kept.length < writes.length) {
        await writeFile(`${this.#file}.new`, kept.map(lineOf).join(""), { mode: 0o600 });
        await rename(`${this.#file}.new`, this.#file);
        this.#writes = kept;
      }
      return kept.flatMap(({ from, to }) => (from ? [from, to] : to));
    });
  }

  #with<Result>(work: (writes: OtherWrite[]) => Result | Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      this.#writes ??= (await readFile(this.#file, "utf8").catch(() => "")).split("\n").filter(Boolean).flatMap(parse);
      return work(this.#writes);
    });
  }
}
