import { asCodeBlock, backticksAround } from "@coppice/protocol";
import { type Span, type Style, textOfSpans, ZERO_WIDTH_SPACE } from "../markdown/parser.ts";
import { type Block, richTextOf } from "../markdown/rich-text.ts";

const MARKS: Record<Exclude<Style, "code">, string> = { bold: "**", italic: "*", strike: "~~" };
/** Beside Markdown's own marks, `<at>` is a mention and `:OK:` an emoji. A last `!` would make the next link an image. */
const SPECIAL = /[&<>*_~`\\[\]#|]|:(?=\w)|!$|^[-+=:]|[.)](?<=^\d+.)/gm;
const PUNCTUATION_AT_EDGE = /^[\p{P}\p{S}]|[\p{P}\p{S}]$/u;

/** Feishu documents entities, and no backslashes. */
function escaped(text: string): string {
  return text.replace(SPECIAL, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Markdown ignores a style mark between a letter and punctuation, and Chinese has no spaces to separate them. */
function styled(markup: string, style: Style): string {
  if (style === "code") return markup;
  const pad = PUNCTUATION_AT_EDGE.test(markup) ? ZERO_WIDTH_SPACE : "";
  return MARKS[style] + pad + markup + pad + MARKS[style];
}

function asInlineCode(text: string): string {
  const [marks, pad] = [backticksAround(text, 1), text.includes("`") ? " " : ""];
  return marks + pad + text + pad + marks;
}

function spanAsMarkup({ text, styles, url }: Span): string {
  const words = text.trim();
  if (!words || (!styles.length && !url)) return escaped(text);
  const label = styles.includes("code") ? asInlineCode(words) : escaped(words);
  const target = url?.replaceAll("(", "%28").replaceAll(")", "%29");
  return text.replace(words, () => styles.reduce(styled, target ? `[${label}](${target})` : label));
}

function blockAsMarkup({ kind, spans, language }: Block): string {
  if (kind === "code") return asCodeBlock(textOfSpans(spans), language);
  const prose = spans
    .map(spanAsMarkup)
    .reduce(
      (all, next) => all + (/[*~`]/.test(all.slice(-1)) && /^[*~`]/.test(next) ? ZERO_WIDTH_SPACE : "") + next,
      "",
    )
    .replace(/^[ \t]+/gm, (indent) => "&nbsp;".repeat(indent.length));
  return kind === "quote" ? prose.replace(/^/gm, "> ") : prose;
}

export function asCardMarkdown(markdown: string): string {
  return richTextOf(markdown).map(blockAsMarkup).join("\n\n");
}
