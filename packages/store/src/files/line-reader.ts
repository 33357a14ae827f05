import { type FileHandle, open } from "node:fs/promises";
import { systemCodeOf } from "@coppice/protocol";

const CHUNK_BYTES = 128 * 1024;

/** Reads a file's lines in batches, and can read on after the file has grown. */
export class LineReader {
  readonly #decoder = new TextDecoder();
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  /** What follows the last newline so far. */
  rest = "";

  private constructor(private readonly file: FileHandle) {}

  /** Undefined if there is no such file. */
  static async open(path: string): Promise<LineReader | undefined> {
    try {
      return new LineReader(await open(path, "r"));
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  /** Undefined at the file's present end. */
  async next(): Promise<string[] | undefined> {
    const { bytesRead } = await this.file.read(this.#buffer, 0, CHUNK_BYTES, null);
    if (!bytesRead) return undefined;
    const lines = this.#decoder.decode(this.#buffer.subarray(0, bytesRead), { stream: true }).split("\n");
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? "";
    return lines;
  }

  /** Visits every line, a last one without its newline too, and closes the file. */
  async forEach(visit: (line: string) => void): Promise<void> {
    try {
      for (let lines = await this.next(); lines; lines = await this.next()) for (const line of lines) visit(line);
      if (this.rest) visit(this.rest);
    } finally {
      await this.close();
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
