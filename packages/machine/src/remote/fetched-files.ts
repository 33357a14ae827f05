import { mkdir, realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CoppiceError, unlessAborted, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import * as z from "zod";
import type { Reading, ServerFolder } from "../folder.ts";
import { removeTree } from "../local/sandbox/local-sandbox.ts";
import { InnerPath, Size } from "./answers.ts";
import type { Calls } from "./calls.ts";
import type { FolderRef } from "./program/host.ts";

const MAX_BYTES = 4 * 2 ** 30;
const MOST_FILES = 10_000;
const MOST_TRIES = 4;
const Matches = z.array(z.object({ path: InnerPath.regex(/[^/.]/), size: Size, stamp: z.string().max(100) }));
type Match = z.infer<typeof Matches>[number];

const bytesOf = (files: Iterable<Match>): number => [...files].reduce((sum, { size }) => sum + size, 0);

/** The files of a remote workspace that a query reads, on the server's disk. Each is fetched again only if it has changed. */
export class FetchedFiles {
  readonly #inTurn = pLimit(1);
  /** By path. */
  readonly #here = new Map<string, Match>();

  constructor(private readonly folder: string) {}

  lend<Result>(
    link: Calls,
    ref: FolderRef,
    { names, signal }: Reading,
    use: (folder: ServerFolder) => Promise<Result>,
  ): Promise<Result> {
    const lending = this.#inTurn(async () => {
      signal.throwIfAborted();
      // A database and its write-ahead log must be from the same moment, so repeat until a second look finds no change.
      for (let tries = 1; ; tries++) {
        const input = { folder: ref, names: [...names], known: [...this.#here.keys()] };
        const { wanted, known } = await link.talk(
          "match",
          input,
          (it) => it.receive(z.object({ wanted: Matches, known: Matches })),
          signal,
        );
        const lacking = await this.#makeRoom(wanted, known);
        if (!lacking.length) break;
        if (tries === MOST_TRIES)
          throw new CoppiceError(
            "files_changed",
            `${lacking[0]?.path} keeps changing on the machine. Query a copy of it.`,
          );
        await this.#fetch(link, ref, lacking, signal);
      }
      return use({ root: await realpath(this.folder), hidden: [] });
    });
    // Another query may hold the lock for minutes, so the wait can be cancelled.
    return unlessAborted(lending, signal);
  }

  remove(): Promise<void> {
    return this.#inTurn(() => this.#clear());
  }

  /** Removes what is out of date, and gives what has to be fetched. */
  async #makeRoom(wanted: Match[], known: Match[]): Promise<Match[]> {
    if (wanted.length > MOST_FILES || bytesOf(wanted) > MAX_BYTES) {
      const message =
        "A query brings its files from the machine to the server, and may bring 10,000 files and 4 GiB. Filter them there first, with bash.";
      throw new CoppiceError("too_large", message);
    }
    const stamps = new Map(known.map(({ path, stamp }) => [path, stamp]));
    for (const { path, stamp } of this.#here.values()) {
      if (stamps.get(path) === stamp) continue;
      this.#here.delete(path);
      await removeTree(join(this.folder, path));
    }
    const lacking = (): Match[] => wanted.filter(({ path, stamp }) => this.#here.get(path)?.stamp !== stamp);
    const isFull = bytesOf([...this.#here.values(), ...lacking()]) > MAX_BYTES || this.#here.size > MOST_FILES;
    if (!this.#here.size || isFull) await this.#clear();
    await writing(this.folder, () => mkdir(this.folder, { recursive: true, mode: 0o700 }));
    return lacking();
  }

  #fetch(link: Calls, folder: FolderRef, files: Match[], signal: AbortSignal): Promise<void> {
    return link.begin(
      "readFiles",
      { folder, files },
      async (channel) => {
        // A cancel closes the channel, and the lock is held until the half-written file is removed.
        signal.addEventListener("abort", () => channel.close(), { signal: channel.signal });
        for (const file of files) {
          const path = join(this.folder, file.path);
          // A folder that has been emptied may stand in its place.
          await removeTree(path);
          await mkdir(dirname(path), { recursive: true });
          await writeFile(path, channel.receiveBytes(file.size), { mode: 0o600 }).catch(async (error: unknown) => {
            await removeTree(path);
            throw error;
          });
          this.#here.set(file.path, file);
        }
        channel.close();
      },
      signal,
    );
  }

  async #clear(): Promise<void> {
    this.#here.clear();
    await removeTree(this.folder);
  }
}
