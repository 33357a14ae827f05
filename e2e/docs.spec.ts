import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

function codeIn(page: string, language: string): string {
  const blocks = readFileSync(join(REPOSITORY, page), "utf8").matchAll(
    new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"),
  );
  return [...blocks].map(([, code]) => code).join("\n");
}

test("the manual's browser client streams an answer, and its tree builder finds the branch", async ({
  app,
  product,
}) => {
  product.model.script("one way", "another way");
  const outcome = await app.page.evaluate(`(async () => {
    ${codeIn("docs/reference/api.md", "js")}
    let streamed = "";
    const first = await ask("hello", (text) => { streamed += text; });
    const second = await ask("again", () => {}, { parentId: first.session.entries[0].id });
    const shape = ({ entry, children }) => [entry.message.content[0].text, ...children.map(shape)];
    return { streamed, tree: buildTree(second.session.entries).map(shape) };
  })()`);
  expect(outcome).toEqual({ streamed: "one way", tree: [["hello", ["one way"], ["again", ["another way"]]]] });
});

test("the manual's example of a session file opens", async ({ product }) => {
  writeFileSync(product.logPath("s1"), codeIn("docs/reference/storage.md", "json"));
  const session = await product.client.call("getSession", { id: "s1" });
  expect([session.title, session.leafId, session.entries?.length, session.warnings]).toEqual([
    "Hello",
    "a",
    2,
    undefined,
  ]);
});
