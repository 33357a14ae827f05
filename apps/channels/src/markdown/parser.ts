import MarkdownIt from "markdown-it";

/** HTML stays text. So does a link's definition, which may stand in another message than its use. */
export const parser = new MarkdownIt({ html: false, linkify: true }).disable("reference");
// A file's name such as `main.py` is no address.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

export type Token = ReturnType<typeof parser.parse>[number];

/** The blocks alone, with the lines that each spans. The text's line ends must be `\n`. */
export function blocksOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  // Without its line end, a last line that is blank would not count.
  parser.block.parse(`${markdown}\n`, parser, {}, tokens);
  return tokens;
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Shows as nothing, and keeps its neighbours from being read together. */
export const ZERO_WIDTH_SPACE = "\u200b";
