import { type Span, type Style, textOfSpans, ZERO_WIDTH_SPACE } from "../markdown/parser.ts";
import { type Block, richTextOf } from "../markdown/rich-text.ts";

const MARKS: Record<Style, string> = { bold: "**", italic: "*", strike: "~~", code: "" };

/** Discord's Markdown has marks of its own: `||` hides text, `__` underlines it, and `<` begins a mention. */
function escaped(text: string): string {
  const marksEscaped = text.replace(/[\\*_~`|<[\]]/g, "\\$&").replace(/^( *)([#>-])/gm, "$1\\$2");
  // Discord would take a backslash for part of an address.
  return marksEscaped.replace(/:(?=\/\/\S*\\)/g, "\\:");
}

/** Breaks up runs of backticks, since Discord has no fence longer than three, and no inline one longer than two. */
function withRowsUnder(length: number, code: string): string {
  return code.replace(new RegExp(`\`(?=\`{${length - 1}})`, "g"), `\`${ZERO_WIDTH_SPACE}`);
}

function inlineCode(text: string): string {
  return text.includes("`") ? `\`\` ${withRowsUnder(2, text)} \`\`` : `\`${text}\``;
}

function spanAsMarkup({ text, styles, url }: Span): string {
  const words = text.trim();
  if (!words || (!styles.length && !url)) return escaped(text);
  const label = styles.includes("code") ? inlineCode(words) : escaped(words);
  const linked = !url ? label : words === url ? `<${url}>` : `[${label}](<${url}>)`;
  const marked = styles.reduce((inner, style) => MARKS[style] + inner + MARKS[style], linked);
  // Discord ignores a style mark that is next to a space.
  return text.replace(words, () => marked);
}

function proseAsMarkup(spans: Span[]): string {
  return spans
    .map(spanAsMarkup)
    .map((markup, index, all) => {
      const wouldMerge = /[*~`]$/.test(all[index - 1] ?? "") && /^[*~`]/.test(markup);
      return wouldMerge ? ZERO_WIDTH_SPACE + markup : markup;
    })
    .join("");
}

function blockAsMarkup({ kind, spans, language = "" }: Block): string {
  if (kind === "code") return `\`\`\`${language}\n${withRowsUnder(3, textOfSpans(spans))}\n\`\`\``;
  return kind === "quote" ? proseAsMarkup(spans).replace(/^/gm, "> ") : proseAsMarkup(spans);
}

export function asMarkup(markdown: string): string {
  return richTextOf(markdown)
    .map((block) => block.gap + blockAsMarkup(block))
    .join("");
}
