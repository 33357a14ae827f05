import fc from "fast-check";
import { expect, test } from "vitest";
import { asMarkup } from "../src/discord/markup.ts";
import { limit as discordLimit } from "../src/discord/platform.ts";
import { limit as feishuLimit } from "../src/feishu/card.ts";
import { asCardMarkdown } from "../src/feishu/markup.ts";
import { paginate } from "../src/markdown/paginate.ts";
import { richTextOf, textOfBlocks } from "../src/markdown/rich-text.ts";
import { asText } from "../src/markdown/writing.ts";
import { contentOf } from "../src/slack/blocks.ts";
import { limit as slackLimit } from "../src/slack/platform.ts";
import { asHtml } from "../src/telegram/html.ts";
import { limit as telegramLimit } from "../src/telegram/platform.ts";
import { markdown } from "./markdown-samples.ts";
import { readDiscord, readFeishu, readSlack, readTelegram } from "./stand-ins/readers.ts";

const PLATFORMS = {
  telegram: [telegramLimit, (page) => readTelegram(asHtml(page))],
  slack: [slackLimit, (page) => (({ text, blocks }) => readSlack(text, blocks[0]))(contentOf({ markdown: page }))],
  discord: [discordLimit, (page) => readDiscord(asMarkup(page))],
  feishu: [feishuLimit, (page) => readFeishu(asCardMarkdown(page))],
};
const bare = (text) => text.replace(/[\s\u200b]/g, "");
const shown = (text) => textOfBlocks(richTextOf(text));

test.each(Object.keys(PLATFORMS))("any Markdown is taken by %s, and shows its text and code blocks", (name) => {
  const [limit, read] = PLATFORMS[name];
  fc.assert(
    fc.property(markdown, fc.integer({ min: 1, max: 5 }), (text, times) => {
      for (const page of paginate(text.repeat(times), limit)) {
        const { text, code, mentions = [] } = read(page);
        expect(bare(text)).toBe(bare(shown(page)));
        expect(code).toHaveLength(richTextOf(page).filter(({ kind }) => kind === "code").length);
        expect(mentions).toEqual([]);
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 100) },
  );
});

test("no word is lost with the markup", () => {
  const LANGUAGE = /(```|~~~)\s*[\w+#-]{1,20}\s*$/gm;
  const words = (text) => text.replace(LANGUAGE, "").match(/[a-z]{3,}|榛树/g) ?? [];
  fc.assert(
    fc.property(markdown, (text) => {
      for (const page of paginate(text, telegramLimit)) {
        const text = shown(page);
        expect(words(page).filter((word) => !text.includes(word))).toEqual([]);
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 100) },
  );
});

test.each(Object.keys(PLATFORMS))("an error, a command or a file's name shows on %s as it is", (name) => {
  const [, read] = PLATFORMS[name];
  const address = "curl https://a.example/x_y?a=1&b=2#c";
  const lines = fc.constantFrom(address, "    a_b", "\tc*", "---", "===", "- d", "+ e", "1. f", "2) g", "");
  fc.assert(
    fc.property(fc.array(fc.oneof(lines, fc.string())), (lines) => {
      const text = ["✕", ...lines].join("\n");
      expect(bare(read(asText(text)).text)).toBe(bare(text));
    }),
  );
  expect(asMarkup(asText(address))).toBe("curl https\\://a.example/x\\_y?a=1&b=2#c");
});

test.each(Object.keys(PLATFORMS))("odd links and deep nesting are taken by %s, and lose no words", (name) => {
  const [, read] = PLATFORMS[name];
  expect(read("a[]()![]()b").text).toBe("ab");
  expect(read("[a\\](<https://b.example>)](https://c.example)").text).toContain("a]");
  for (const mark of ["- ", "> "])
    expect(read(`one\n\n${mark.repeat(120)}two\n\nthree`).text).toMatch(/one.*two.*three/s);
});

const ANSWER = `## Result

The **sum of \`a_b\`** is *2 * 3*, see [the docs](https://example.com/a?b=1&c=2), https://example.com/x_y or [it](out.csv).

1. first
   - inner || part
2. ~~second~~

> quoted
> twice

\`\`\`py
if a < b: print("\`\`\`")
\`\`\``;

test("Telegram gets HTML", () => {
  expect(asHtml(ANSWER)).toMatchInlineSnapshot(`
    "<b>Result</b>

    The <b>sum of </b><code>a_b</code> is <i>2 * 3</i>, see <a href="https://example.com/a?b=1&amp;c=2">the docs</a>, <a href="https://example.com/x_y">https://example.com/x_y</a> or it (out.csv).

    1. first
      • inner || part
    2. <s>second</s>

    <blockquote>quoted
    twice</blockquote>

    <pre><code class="language-py">if a &lt; b: print(&quot;\`\`\`&quot;)</code></pre>"
  `);
});

test("Discord gets its own Markdown", () => {
  expect(asMarkup(ANSWER)).toMatchInlineSnapshot(`
    "**Result**

    The **sum of** **\`a_b\`** is *2 \\* 3*, see [the docs](<https://example.com/a?b=1&c=2>), <https://example.com/x_y> or it (out.csv).

    1. first
      • inner \\|\\| part
    2. ~~second~~

    > quoted
    > twice

    \`\`\`py
    if a < b: print("\`​\`\`")
    \`\`\`"
  `);
});

test("Slack gets rich text", () => {
  const style = { bold: true, code: true };
  expect(contentOf({ markdown: "*a* **`b`** [c](https://example.com)\n> <!here>" })).toEqual({
    text: "a b c\n&lt;!here&gt;",
    blocks: [
      {
        type: "rich_text",
        elements: [
          {
            type: "rich_text_section",
            elements: [
              { type: "text", text: "a", style: { italic: true } },
              { type: "text", text: " " },
              { type: "text", text: "b", style },
              { type: "text", text: " " },
              { type: "link", text: "c", url: "https://example.com" },
            ],
          },
          { type: "rich_text_quote", elements: [{ type: "text", text: "<!here>" }] },
        ],
      },
    ],
  });
});

test("a table becomes aligned code, with its extra cells, also where its header is in the message before", () => {
  expect(shown("|name|n|\n|:--|--:|\n|**oak**|12|\n|a\\|b|3|extra|")).toBe(
    "name | n\n---- | --\noak  | 12\na|b  | 3  | extra",
  );
  expect(richTextOf("|oak|12|\n|hazel|3|")).toMatchObject([
    { kind: "code", spans: [{ text: "oak   | 12\nhazel | 3" }] },
  ]);
});

test("bare markup is shown as it was written", () => {
  expect(["#", ">", "```\n```"].map(shown)).toEqual(["#", ">", "```\n```"]);
});
