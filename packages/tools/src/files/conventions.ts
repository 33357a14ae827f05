import { isUtf8 } from "node:buffer";
import { addTo } from "@coppice/protocol";

const MARK = "\uFEFF";
const LINES = /[^\n]*\n|[^\n]+/g;
const LINE_END = /\r?\n$/;

/**
 * The bytes for a file's new text, in the conventions of its old bytes. The model reads every file without its
 * byte-order mark and with `\n`, so it cannot keep them itself.
 */
export function inConventionsOf(old: Buffer, text: string): Buffer {
  const start = old.toString("hex", 0, 3);
  const unmarked = text.startsWith(MARK) ? text.slice(1) : text;
  if (start.startsWith("fffe") || start.startsWith("feff")) {
    const isBigEndian = start.startsWith("feff");
    const oldText = new TextDecoder(isBigEndian ? "utf-16be" : "utf-16le").decode(old);
    const bytes = Buffer.from(MARK + keepingLines(Buffer.from(oldText), unmarked).toString(), "utf16le");
    return isBigEndian ? bytes.swap16() : bytes;
  }
  if (start === "efbbbf") return Buffer.concat([old.subarray(0, 3), keepingLines(old.subarray(3), unmarked)]);
  const isPlain = isUtf8(old) && !old.includes("\r\n");
  return isPlain || old.includes(0) ? Buffer.from(text) : keepingLines(old, text);
}

/** A line that reads as an old one keeps its bytes. A new line ends as most do, unless it spells out `\r\n`. */
function keepingLines(old: Buffer, text: string): Buffer {
  // In latin1 a character is a byte, so bytes that are not UTF-8 survive.
  const oldLines = old.toString("latin1").match(LINES) ?? [];
  const ends = oldLines.flatMap((line) => LINE_END.exec(line)?.[0] ?? []);
  const usualEnd = ends.filter((end) => end === "\r\n").length * 2 > ends.length ? "\r\n" : "\n";
  const byText = new Map<string, string[]>();
  for (const line of oldLines.toReversed()) {
    const asRead = Buffer.from(line.replace(LINE_END, ""), "latin1").toString();
    addTo(byText, asRead, line);
  }

  const added: string[] = [];
  const lines = (text.match(LINES) ?? []).map((line) => {
    const body = line.replace(LINE_END, "");
    const given = line.slice(body.length);
    const known = byText.get(body)?.pop();
    if (known === undefined) added.push(body);
    const end = given === "\n" ? (LINE_END.exec(known ?? "")?.[0] ?? usualEnd) : given;
    return (known?.replace(LINE_END, "") ?? Buffer.from(body).toString("latin1")) + end;
  });
  const bytes = Buffer.from(lines.join(""), "latin1");

  const damaging = isUtf8(old) ? undefined : isUtf8(bytes) ? /\uFFFD/ : /\P{ASCII}/u;
  const damaged = damaging && added.find((line) => damaging.test(line));
  if (damaged === undefined) return bytes;
  throw new Error(
    `The file is not UTF-8, so the line "${damaged.slice(0, 80)}" cannot be written in its encoding. Change only the ASCII around such characters with edit_file, or convert the file first, as with iconv.`,
  );
}
