import type { Span } from "./masks.ts";

// Files are handled here as latin1 strings: one character for each byte, so that every byte survives the round trip.

const BOM = asBytes("\uFEFF");
const MOST_MATCHES_COUNTED = 100;
const MOST_LINES_NAMED = 10;
/** Looking for a near match in a larger file would hold up every other session. */
const MOST_BYTES_FOR_HINT = 2_000_000;
const WHITE_SPACE = /[ \t\r\n]|\xC2\xA0/g;

/** Replaces the one place where `oldText` stands. Otherwise it throws, with what the model needs to try again. */
export function replaceOnce(file: Buffer, oldText: string, newText: string): { bytes: Buffer; line: number } {
  const whole = file.toString("latin1");
  const bom = whole.startsWith(BOM) ? BOM : "";
  const content = whole.slice(bom.length);
  const quotesBom = bom !== "" && /^\uFEFF./s.test(oldText);
  const wanted = asBytes(quotesBom ? oldText.slice(1) : oldText);
  const replacement = asBytes(quotesBom ? newText.replace(/^\uFEFF/, "") : newText);

  const spans = findSpans(content, wanted);
  const [span] = spans;
  if (!span) throw new Error(describeMiss(content, wanted));
  if (spans.length > 1) throw new Error(describeAmbiguity(content, spans));

  const edited = content.slice(0, span.start) + withLineEndsOf(content, span, replacement) + content.slice(span.end);
  return { bytes: Buffer.from(bom + edited, "latin1"), line: lineAt(content, span.start) };
}

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** A line break in `wanted` matches either kind, unless it spells out a carriage return and is found as it is. */
function findSpans(content: string, wanted: string): Span[] {
  if (wanted.includes("\r") || !content.includes("\r\n")) {
    const spans = startsOf(content, wanted).map((start) => ({
      start: start > 0 && content.startsWith("\r\n", start - 1) ? start - 1 : start,
      end: start + wanted.length,
    }));
    if (spans.length > 0 || !content.includes("\r\n")) return spans;
  }
  const plain = wanted.replaceAll("\r\n", "\n");
  let start = 0;
  let passed = 0;
  return startsOf(content.replaceAll("\r\n", "\n"), plain).map((plainStart) => {
    start = advance(content, start, plainStart - passed);
    passed = plainStart;
    return { start, end: advance(content, start, plain.length) };
  });
}

/** Overlapping matches count: "aa" stands twice in "aaa". */
function startsOf(content: string, wanted: string): number[] {
  const starts: number[] = [];
  let at = content.indexOf(wanted);
  while (at >= 0 && starts.push(at) <= MOST_MATCHES_COUNTED) at = content.indexOf(wanted, at + 1);
  return starts;
}

/** The position `steps` characters on, where a CRLF is one character. */
function advance(content: string, from: number, steps: number): number {
  let at = from;
  for (let step = 0; step < steps; step++) at += content[at] === "\r" && content[at + 1] === "\n" ? 2 : 1;
  return at;
}

/** Each new line gets the line ending of the line that it replaces. Extra lines get that of the match's last line. */
function withLineEndsOf(content: string, { start, end }: Span, replacement: string): string {
  const replaced = content.slice(start, end).match(/\r?\n/g) ?? [];
  const next = content.indexOf("\n", end - 1);
  const usual = content[(next < 0 ? content.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  let index = 0;
  return replacement.replace(/\r?\n/g, (given) => {
    const inFile = replaced[index++] ?? usual;
    return given === "\n" ? inFile : given;
  });
}

function lineAt(content: string, position: number): number {
  let line = 1;
  for (let at = content.indexOf("\n"); at >= 0 && at < position; at = content.indexOf("\n", at + 1)) line++;
  return line;
}

function describeAmbiguity(content: string, spans: Span[]): string {
  const count = spans.length > MOST_MATCHES_COUNTED ? `more than ${MOST_MATCHES_COUNTED}` : spans.length;
  const lines = [...new Set(spans.slice(0, MOST_LINES_NAMED).map(({ start }) => lineAt(content, start)))];
  const where = `line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}${spans.length > MOST_LINES_NAMED ? " and on" : ""}`;
  return `oldText matches ${count} times, on ${where}. Add some of the text around it, so that it matches once.`;
}

function describeMiss(content: string, wanted: string): string {
  if (content.includes("\0")) {
    return "oldText was not found. The file is UTF-16 or binary, and only UTF-8 can be edited. Convert it, or write it anew with write_file.";
  }
  const notFound = "oldText was not found. Read the file again, and copy the text exactly.";
  if (content.length > MOST_BYTES_FOR_HINT) return notFound;
  const squeezed = wanted.replace(WHITE_SPACE, "");
  const squeezedLines = content.replace(/[ \t\r]+|\xC2\xA0/g, "");
  const at = squeezed === "" ? -1 : squeezedLines.replaceAll("\n", "").indexOf(squeezed);
  if (at < 0) return notFound;

  let line = 1;
  for (let position = 0, seen = 0; seen <= at; position++) {
    if (squeezedLines[position] === "\n") line++;
    else seen++;
  }
  return `oldText was not found, but the text at line ${line} differs from it only in white space. Read it again, and copy its spaces, tabs and line breaks exactly.`;
}
