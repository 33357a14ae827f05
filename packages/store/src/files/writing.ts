import type { FileHandle } from "node:fs/promises";
import { CoppiceError, messageOf, systemCodeOf } from "@coppice/protocol";

const ADVICE: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is used up. Free some space",
  EROFS: "the file system is read-only. Make it writable",
  EACCES: "permission is denied. Make it writable",
  EPERM: "permission is denied. Make it writable",
};

/** Runs a write, and words its failure for the user. */
export async function writing<Result>(path: string, write: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (cause) {
    const reason = ADVICE[systemCodeOf(cause) ?? ""] ?? `${messageOf(cause)}. Mend that`;
    throw new CoppiceError("storage_failed", `Cannot write ${path}: ${reason} and try again.`, { cause });
  }
}

/** Adds all of the lines or none: what a write that failed has left is cut off again. Gives the number of bytes added. */
export async function appendLines(file: FileHandle, lines: string, { sync = false } = {}): Promise<number> {
  const { size } = await file.stat();
  const bytes = Buffer.from((await missingNewline(file, size)) + lines);
  try {
    await file.appendFile(bytes);
    if (sync) await file.datasync();
    return bytes.length;
  } catch (error) {
    await file.truncate(size).catch(() => undefined);
    throw error;
  }
}

/** The newline that a file needs, after a torn write, for the next record to start its own line. */
async function missingNewline(file: FileHandle, size: number): Promise<string> {
  if (!size) return "";
  const { buffer } = await file.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() === "\n" ? "" : "\n";
}
