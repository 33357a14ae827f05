import fc from "fast-check";
import MarkdownIt from "markdown-it";

const word = fc.oneof(
  { weight: 6, arbitrary: fc.stringMatching(/^[a-z0-9]{1,12}$/) },
  fc.constantFrom(
    "榛树",
    "🌳",
    "👩‍👩‍👧",
    "é",
    "e\u0301",
    "<b>",
    "&",
    "**",
    "_",
    "`",
    "```",
    "````",
    "~~~",
    "|",
    "\\",
    "[a](b)",
  ),
  fc.tuple(fc.constantFrom("x", "🌳", "`", "&", "\u0301", " "), fc.nat(300)).map(([text, times]) => text.repeat(times)),
  fc.string({ unit: "grapheme", maxLength: 5 }),
);
const start = fc.constantFrom("", "", "", "- ", "1. ", "> ", "  ", "   ", "    ", "\t", "# ", "> - ", "  - ");
const prose = fc.array(word, { maxLength: 30 }).map((words) => words.join(" "));
const fence = fc.constantFrom("```", "```", "```js", "````", "~~~", "~~~ a`b", `\`\`\`${"long ".repeat(12)}`);
const line = fc.tuple(start, fc.oneof(prose, prose, fence, fc.constant(""))).map((parts) => parts.join(""));

export const markdown = fc
  .tuple(fc.array(line, { maxLength: 20, size: "max" }), fc.constantFrom("\n", "\n", "\n\n", "\r\n"))
  .map(([lines, end]) => lines.join(end));

/** Cut anywhere, also inside a character. */
export function cutInto(text, sizes) {
  const deltas = [];
  for (let at = 0, n = 0; at < text.length; at += deltas.at(-1).length) {
    deltas.push(text.slice(at, at + sizes[n++ % sizes.length]));
  }
  return deltas;
}

/** As Slack counts. */
export const limitOf = (most) => ({ most, lengthOf: (text) => text.replaceAll("&", "&amp;").length });

const commonMark = new MarkdownIt({ html: false }).disable("reference");
const fencesOf = (text) => commonMark.parse(text, {}).filter(({ type }) => type === "fence");

export function hasBalancedFences(message) {
  const lines = message.split("\n");
  return fencesOf(message).every(
    ({ map: [first, after], markup }) =>
      after - first > 1 && new RegExp(`^[\\s>]*${markup}+\\s*$`).test(lines[after - 1]),
  );
}

/** Whether the messages hold the text, and beside it only first lines of code blocks that were opened again. */
export function holdWholeText(messages, text) {
  const bare = (text) => text.replace(/[\s`~>\u200b]/g, "");
  let rests = [bare(text)];
  for (const message of messages) {
    const readings = new Set([bare(message), bare(message.replace(/^```.*\n/, ""))]);
    rests = [
      ...new Set(
        rests.flatMap((rest) =>
          [...readings].flatMap((part) => (rest.startsWith(part) ? rest.slice(part.length) : [])),
        ),
      ),
    ];
  }
  return rests.includes("");
}
