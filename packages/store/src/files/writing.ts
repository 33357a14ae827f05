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

/** The newline that a file needs, after a torn write, for the next record to start its own line. */
export async function missingNewline(file: FileHandle): Promise<string> {
  const { size } = await file.stat();
  if (!size) return "";
  const { buffer } = await file.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() === "\n" ? "" : "\n";
}
