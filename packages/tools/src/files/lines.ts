import { pipeline, Readable } from "node:stream";
import { headOf, type OpenFile } from "@coppice/machine";
import { counted } from "@coppice/protocol";
import { BODY_BYTES, linesThatFit, withNotes } from "../result-text.ts";

/** Twice the size of a result, so that it is still full after every CRLF has shrunk to one character. */
const MOST_HELD = 2 * BODY_BYTES + 8;
const HEAD_LENGTH = 8000;

/** Bytes as text, piece by piece. A byte-order mark gives the encoding, or else it is UTF-8. The mark is left out. */
export async function* decodedPieces(bytes: Readable): AsyncGenerator<string> {
  const { DecodeStream } = await import("encoding-sniffer");
  // A failure of either stream reaches the reader.
  yield* pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: "utf-8" }), () => undefined);
}

function piecesOf(file: OpenFile): AsyncGenerator<string> {
  return decodedPieces(Readable.from(file.chunks(), { objectMode: false }));
}

export async function isBinary(file: OpenFile): Promise<boolean> {
  for await (const piece of piecesOf(file)) return piece.slice(0, HEAD_LENGTH).includes("\0");
  return false;
}

/** Up to `limit` lines from line `first`, and a note on how to go on. It holds no more of the file than it shows. */
export async function readLines(file: OpenFile, first: number, limit: number, signal: AbortSignal): Promise<string> {
  const text = (await textFrom(file, first, signal)).replaceAll("\r\n", "\n");
  if (text === "") return withNotes("", ["The file is empty."]);

  const lines = text.split(/(?<=\n)/);
  const count = linesThatFit(lines.slice(0, limit).map((line) => line.replace(/\n$/, ""))).length;
  const body = count > 0 ? lines.slice(0, count).join("") : headOf(text, BODY_BYTES - 1);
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

/** The text from a line's start on, as much of it as a result can take. */
async function textFrom(file: OpenFile, wanted: number, signal: AbortSignal): Promise<string> {
  let text = "";
  let line = 1;
  let isAtLineStart = true;
  for await (const piece of piecesOf(file)) {
    signal.throwIfAborted();
    let at = 0;
    while (line < wanted && at < piece.length) {
      const end = piece.indexOf("\n", at);
      isAtLineStart = end >= 0;
      at = isAtLineStart ? end + 1 : piece.length;
      if (isAtLineStart) line++;
    }
    text += piece.slice(at);
    if (text.length >= MOST_HELD) return text.slice(0, MOST_HELD);
  }
  if (text !== "" || wanted === 1) return text;
  throw new Error(
    `Offset ${wanted} is past the end: the file has ${counted(isAtLineStart ? line - 1 : line, "line")}.`,
  );
}
