// Files of JSON lines, which are only ever appended to.

import { appendFileSync, closeSync, fdatasync, fstatSync, ftruncate, openSync, readSync, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import { promisify } from "node:util";
import { systemCodeOf } from "@coppice/protocol";

const [datasync, truncate] = [promisify(fdatasync), promisify(ftruncate)];

const CHUNK_BYTES = 128 * 1024;

/** Reads a file's lines in batches, and can read on after the file has grown. */
export class LineReader {
  readonly #decoder = new StringDecoder();
  #buffer = Buffer.alloc(0);
  /** What follows the last newline so far. */
  rest = "";

  private constructor(
    private readonly file: FileHandle,
    /** In bytes: how far the file has been read. */
    public position: number,
  ) {}

  /** Undefined if there is no such file. */
  static async open(path: string, position = 0): Promise<LineReader | undefined> {
    try {
      if (!statSync(path, { throwIfNoEntry: false })) return undefined;
      return new LineReader(await open(path, "r"), position);
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  /** Undefined at the file's present end. */
  async next(): Promise<string[] | undefined> {
    // Most files are small. Knowing the size saves a large buffer, and a trip to the thread pool to find the end.
    const length = Math.min(CHUNK_BYTES, fstatSync(this.file.fd).size - this.position);
    if (length <= 0) return undefined;
    if (this.#buffer.length < length) this.#buffer = Buffer.allocUnsafe(length);
    const { bytesRead } = await this.file.read(this.#buffer, 0, length, this.position);
    if (!bytesRead) return undefined;
    const text = this.#decoder.write(this.#buffer.subarray(0, bytesRead));
    // An editor may have put a byte order mark first.
    const lines = (this.position ? text : text.replace(/^\uFEFF/, "")).split("\n");
    this.position += bytesRead;
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? "";
    return lines;
  }

  /** Visits every line, a last one without its newline too, and closes the file. Each batch waits for `giveWay`. */
  async forEach(visit: (line: string) => void, giveWay?: () => Promise<void>): Promise<void> {
    try {
      for (let lines = await this.next(); lines; lines = await this.next()) {
        await giveWay?.();
        for (const line of lines) visit(line);
      }
      if (this.rest) visit(this.rest);
    } finally {
      await this.close();
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

/**
 * Adds all of the lines or none: what a write that failed has left is cut off again. Gives the file's new size. Only
 * the sync is waited for, since a call that the page cache answers takes less time than a trip to the thread pool.
 */
export async function appendLines(fd: number, size: number, lines: string, { sync = false } = {}): Promise<number> {
  const text = missingNewline(fd, size) + lines;
  try {
    appendFileSync(fd, text);
    if (sync) await datasync(fd);
    return size + Buffer.byteLength(text);
  } catch (error) {
    await truncate(fd, size).catch(() => undefined);
    throw error;
  }
}

/** The newline that a file needs, after a torn write, for the next record to start its own line. */
function missingNewline(fd: number, size: number): string {
  const last = Buffer.from("\n");
  if (size) readSync(fd, last, 0, 1, size - 1);
  return last.toString() === "\n" ? "" : "\n";
}

/** Opens a file for `work`, which also gets its size. */
export async function withFile<Result>(
  path: string,
  flags: string | number,
  work: (fd: number, size: number) => Result | Promise<Result>,
): Promise<Result> {
  const fd = openSync(path, flags, 0o600);
  try {
    return await work(fd, fstatSync(fd).size);
  } finally {
    closeSync(fd);
  }
}
