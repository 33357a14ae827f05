import { isUnclosed } from "./code-blocks.ts";
import { blocksOf } from "./parser.ts";

/** These go on after a blank line. */
const MAY_GO_ON = new Set(["list_item_open", "code_block"]);

/** How much of a growing text is whole paragraphs, list items or code blocks. Its line ends must be `\n`. */
export function finishedLength(markdown: string): number {
  const last = blocksOf(markdown).findLast(
    ({ map, level, type }) => map && (level === 0 || (level === 1 && type === "list_item_open")),
  );
  if (!last?.map) return 0;
  if (markdown.endsWith("\n\n") && !MAY_GO_ON.has(last.type) && !isUnclosed(last)) return markdown.length;
  return markdown.split("\n", last.map[0]).reduce((length, line) => length + line.length + 1, 0);
}
