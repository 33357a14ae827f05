const CONTEXT_LINES = 3;
/** Unchanged lines that are compared on each side of a change. A hunk can slide, so it is more than the context. */
const MARGIN_LINES = 20;
const MAX_COMPARED_BYTES = 1_000_000;
const MAX_DIFF_BYTES = 256_000;
const TIME_LIMIT_MS = 250;
const LINE_FEED = 10;

/** The largest file that is held in memory to be edited or compared. */
export const MAX_FILE_BYTES = 32_000_000;

/** A unified diff. `before` is undefined for a new file. For a binary or very large change it is one line that says so. */
export async function diffOf(path: string, before: Buffer | undefined, after: Buffer): Promise<string> {
  const { oldPart, newPart, linesSkipped } = changedParts(before ?? Buffer.alloc(0), after);
  if (oldPart.includes(0) || newPart.includes(0)) return `Binary files a/${path} and b/${path} differ\n`;
  if (oldPart.length + newPart.length > MAX_COMPARED_BYTES) return tooLargeDiff(path);

  const { FILE_HEADERS_ONLY, formatPatch, structuredPatch } = await import("diff");
  const oldName = before ? `a/${path}` : "/dev/null";
  const patch = structuredPatch(oldName, `b/${path}`, oldPart.toString(), newPart.toString(), undefined, undefined, {
    context: CONTEXT_LINES,
    timeout: TIME_LIMIT_MS,
  });
  if (!patch) return tooLargeDiff(path);
  for (const hunk of patch.hunks) {
    hunk.oldStart += linesSkipped;
    hunk.newStart += linesSkipped;
  }
  const diff = formatPatch(patch, FILE_HEADERS_ONLY);
  return Buffer.byteLength(diff) > MAX_DIFF_BYTES ? tooLargeDiff(path) : diff;
}

export function tooLargeDiff(path: string): string {
  return `Files a/${path} and b/${path} differ too much to show\n`;
}

/** Leaves out the lines that both start and end with, so that a small edit of a large file is cheap to compare. */
function changedParts(before: Buffer, after: Buffer): { oldPart: Buffer; newPart: Buffer; linesSkipped: number } {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;

  for (let lines = 0; head > 0; head--) if (before[head - 1] === LINE_FEED && ++lines > MARGIN_LINES) break;
  for (let lines = 0; tail > 0 && lines <= MARGIN_LINES; tail--)
    if (before[before.length - tail] === LINE_FEED) lines++;
  let linesSkipped = 0;
  for (let at = 0; at < head; at++) if (before[at] === LINE_FEED) linesSkipped++;

  const partOf = (bytes: Buffer): Buffer => bytes.subarray(head, bytes.length - tail);
  return { oldPart: partOf(before), newPart: partOf(after), linesSkipped };
}
