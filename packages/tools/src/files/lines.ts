import type { FileHandle } from "node:fs/promises";
import { BODY_BYTES, counted, linesThatFit, withNotes } from "../result-text.ts";

const CHUNK_BYTES = 1 << 20;
const LINE_FEED = 10;

export async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** Up to `limit` lines from line `first`, and a note on how to go on. It holds no more of the file than it shows. */
export async function readLines(
  handle: FileHandle,
  first: number,
  limit: number,
  signal: AbortSignal,
): Promise<string> {
  const position = await findLine(handle, first, signal);
  // Twice a body's size still fills one after every CRLF has become one byte.
  const bytes = await readAt(handle, position, 2 * BODY_BYTES + 8);
  const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  if (text === "") return withNotes("", ["The file is empty."]);

  const lines = text.split(/(?<=\n)/);
  const count = linesThatFit(lines.slice(0, limit).map((line) => line.replace(/\n$/, ""))).length;
  const body = count > 0 ? lines.slice(0, count).join("") : startOf(text);
  const notes: string[] = [];
  if (count === 0) {
    notes.push(
      `Line ${first} is too long, so only its start is shown.`,
      `Look inside it with search_files, or go on to any further lines with offset ${first + 1}.`,
    );
  } else if (count < lines.length) {
    notes.push(`Showing lines ${first}-${first + count - 1}. There is more: go on with offset ${first + count}.`);
  }
  if (body.includes("\uFFFD")) notes.push("\uFFFD may stand for bytes that are not UTF-8.");
  return withNotes(body, notes);
}

/** The position of a line's first byte. */
async function findLine(handle: FileHandle, wanted: number, signal: AbortSignal): Promise<number> {
  if (wanted === 1) return 0;
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let lines = 0;
  let isAtLineStart = true;
  for (let position = 0; ; ) {
    signal.throwIfAborted();
    const { bytesRead } = await handle.read(buffer, 0, CHUNK_BYTES, position);
    if (bytesRead === 0) throw new Error(`Offset ${wanted} is past the end: the file has ${counted(lines, "line")}.`);
    const chunk = buffer.subarray(0, bytesRead);
    for (let at = 0; at < bytesRead; ) {
      if (isAtLineStart && ++lines === wanted) return position + at;
      const end = chunk.indexOf(LINE_FEED, at);
      isAtLineStart = end >= 0;
      at = isAtLineStart ? end + 1 : bytesRead;
    }
    position += bytesRead;
  }
}

function startOf(text: string): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(BODY_BYTES - 1)).read);
}
