// How each platform reads a message's markup, after its documentation. Each throws where the platform would refuse.
import MarkdownIt from "markdown-it";
import * as z from "zod";
import type { Seen } from "./stand-in.ts";

export type Reading = Pick<Seen, "text" | "code" | "mentions">;

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };
const TELEGRAM_TAG = /^<(\/?)(b|i|s|a|code|pre|blockquote)(?: (?:href|class)="([^"<>]*)")?>$/;

function within(most: number, reading: Reading, length = reading.text.length): Reading {
  if (length > most) throw new Error(`The message is too long: ${length}.`);
  if (!reading.text.trim()) throw new Error("The message is empty.");
  return reading;
}

function unescaped(text: string): string {
  if (/[<>]|&(?!(lt|gt|amp|quot);)/.test(text)) throw new Error(`Not escaped: ${text}`);
  return text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
}

export function readTelegram(source: string, isHtml = true): Reading {
  const reading: Reading = { text: "", code: [], mentions: [] };
  const open: string[] = [];
  let prose = "";
  for (const piece of isHtml ? source.split(/(<[^<>]*>)/) : [source]) {
    const [, closes, tag, attribute] = (isHtml && TELEGRAM_TAG.exec(piece)) || [];
    if (!tag) {
      const text = isHtml ? unescaped(piece) : piece;
      reading.text += text;
      if (open.includes("pre")) reading.code.push(`${reading.code.pop()}${text}`);
      prose += open.includes("pre") || open.includes("code") ? " " : text;
    } else if (closes) {
      if (open.pop() !== tag) throw new Error(`Unmatched end tag: ${source}`);
    } else {
      const mayNotNest = tag === "code" && open.some((outer) => outer !== "pre" && outer !== "blockquote");
      if (open.includes(tag) || open.includes("code") || mayNotNest) throw new Error(`Badly nested: ${source}`);
      if (attribute?.startsWith("tg:")) reading.mentions.push(attribute);
      if (tag === "pre") reading.code.push("");
      open.push(tag);
    }
  }
  if (open.length) throw new Error(`Unclosed tag: ${source}`);
  reading.mentions.push(...(prose.match(/(?<!\w)@\w{2,}/g) ?? []));
  return within(4096, reading);
}

const Style = z.partialRecord(z.enum(["bold", "italic", "strike", "code"]), z.boolean()).optional();
const SlackSection = z.strictObject({
  type: z.enum(["rich_text_section", "rich_text_quote", "rich_text_preformatted"]),
  elements: z
    .array(
      z.union([
        z.strictObject({ type: z.literal("text"), text: z.string().min(1), style: Style }),
        z.strictObject({
          type: z.literal("link"),
          text: z.string().min(1),
          style: Style,
          url: z.string().regex(/^\S+$/),
        }),
      ]),
    )
    .min(1),
});
export const SlackRichText = z.strictObject({ type: z.literal("rich_text"), elements: z.array(SlackSection).min(1) });

/** Rich text has elements of its own for mentions, which do not pass. `text` can mention too. */
export function readSlack(text: string, richText: unknown): Reading {
  const sections = SlackRichText.parse(richText).elements.map(({ type, elements }) => ({
    isCode: type === "rich_text_preformatted",
    text: elements.map((element) => element.text).join(""),
  }));
  const reading = {
    text: sections.map((section) => section.text).join("\n"),
    code: sections.filter(({ isCode }) => isCode).map((section) => section.text),
    mentions: text.match(/<[@!][^>]+>/g) ?? [],
  };
  return within(4000, reading, Buffer.byteLength(text));
}

/** In the order in which Discord tries them: an escape, a code block, inline code, a link, a mark. */
const DISCORD_MARKUP =
  /\\([^\w\s]|_)|```(?:[\w+#-]*\n)?(.+?)\n?```|`` (.+?) ``|`([^`]+)`|\]\(<https?:[^\s>]+>\)|<(https?:[^\s>]+)>|\|\|.+?\|\||[*_~[]|^> /gims;

export function readDiscord(content: string): Omit<Reading, "mentions"> {
  const code: string[] = [];
  const text = content.replace(DISCORD_MARKUP, (_all, escaped, block, wide, narrow, url) => {
    if (block) code.push(block);
    return escaped ?? block ?? wide ?? narrow ?? url ?? "";
  });
  if (content.length > 2000 || !content.trim()) throw new Error(`A message of ${content.length} characters.`);
  return { text, code };
}

const cardMarkdown = new MarkdownIt({ html: true });

/** A card's Markdown is CommonMark with tags of Feishu's own, such as `<at>`. An image needs an uploaded key. */
export function readFeishu(content: string): Reading {
  const tokens = cardMarkdown.parse(content, {}).flatMap((token) => token.children ?? [token]);
  if (tokens.some(({ type }) => type === "image")) throw new Error(`An image with no key: ${content}`);
  const contentsOf = (types: RegExp): string[] =>
    tokens.filter(({ type }) => types.test(type)).map(({ content }) => content);
  const text = tokens
    .map(({ type, content }) => (/^(softbreak|paragraph_close)$/.test(type) ? "\n" : content))
    .join("");
  const reading = {
    text: text.replaceAll("\u200b", "").trim(),
    code: contentsOf(/^(fence|code_block)$/),
    mentions: contentsOf(/^html/),
  };
  return within(30_000, reading, Buffer.byteLength(content));
}
