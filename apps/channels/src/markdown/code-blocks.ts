import { backticksAround } from "@coppice/protocol";
import { blocksOf, type Token, ZERO_WIDTH_SPACE } from "./parser.ts";

/** Each part of a split block repeats its first and last line, so those must be short. */
const SHORT_INFO = /^[\w +#.:=/"-]{0,40}$/;
const LONG_ROW = /`{12}(?=`)/g;
const LIKE_A_FENCE = /^[\s>*+\-\d.)]*(```|~~~)/;

/** Where a code block lies in a text. `start` to `end` holds its fences too. */
export interface CodeBlock {
  start: number;
  bodyStart: number;
  bodyEnd: number;
  end: number;
  opening: string;
  closing: string;
}

function bodyLinesOf({ content }: Token): string[] {
  return content ? content.replace(/\n$/, "").split("\n") : [];
}

/** The parser ends a block at the end of the text, or of its list item, if no fence does. */
export function isUnclosed(token: Token): boolean {
  const [first = 0, after = 0] = token.map ?? [];
  return token.type === "fence" && after - first < bodyLinesOf(token).length + 2;
}

/** Keeps a line of prose from opening a code block once it is cut, or taken out of its list. */
export function neverAFence(line: string): string {
  return LIKE_A_FENCE.test(line) ? ZERO_WIDTH_SPACE + line : line;
}

/** The text with each code block closed and taken out of any list or quote, so that it can be cut anywhere. */
export function withPlainCodeBlocks(markdown: string): { text: string; blocks: CodeBlock[] } {
  const lines = markdown.split("\n");
  const blocks: CodeBlock[] = [];
  let text = "";
  let next = 0;
  const addProse = (prose: string[]): void => {
    text += prose.map((line) => `${neverAFence(line)}\n`).join("");
  };
  for (const token of blocksOf(markdown).filter(({ type }) => type === "fence")) {
    const [first = 0, after = 0] = token.map ?? [];
    const listMarker = lines[first]?.split(token.markup)[0]?.replace(/[\s>]+$/, "");
    addProse([...lines.slice(next, first), ...(listMarker ? [listMarker] : [])]);
    next = after;

    const info = token.info.trim();
    const [language, ...ahead] = SHORT_INFO.test(info) ? [info] : ["", info];
    const body = [...ahead, ...bodyLinesOf(token)].join("\n").replace(LONG_ROW, `$&${ZERO_WIDTH_SPACE}`);
    const fence = backticksAround(body, 3);
    const [opening, closing] = [`${fence}${language}\n`, `\n${fence}`];
    const [start, bodyStart] = [text.length, text.length + opening.length];
    text += `${opening}${body}${closing}\n`;
    blocks.push({ start, bodyStart, bodyEnd: bodyStart + body.length, end: text.length - 1, opening, closing });
  }
  addProse(lines.slice(next));
  return { text: text.trimEnd(), blocks };
}
