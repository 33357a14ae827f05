import { MAX_RESULT_BYTES } from "@coppice/agent";

/** What a result's body may take. The rest is left for the note on what was cut. */
export const BODY_BYTES = MAX_RESULT_BYTES - 4000;

/** As many of the first lines as fit a result's body, with a line break after each. */
export function linesThatFit(lines: readonly string[]): string[] {
  let bytes = 0;
  const end = lines.findIndex((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes > BODY_BYTES;
  });
  return lines.slice(0, end < 0 ? lines.length : end);
}

/** Puts what the tool has to say on a last line in square brackets, apart from the content. */
export function withNotes(body: string, notes: readonly string[]): string {
  if (notes.length === 0) return body;
  return `${body}${body === "" || body.endsWith("\n") ? "" : "\n"}[${notes.join(" ")}]`;
}

/** The workspace-relative path for one that ripgrep printed. */
export function pathIn(record: string): string {
  return Buffer.from(record, "latin1").toString().replace(/^\.\//, "");
}

/** Quotes a path that holds a line break or the like, so that one line is always one path. */
export function printablePath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
