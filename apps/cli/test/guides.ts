// Runs what the guides show, as their reader would.
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY, writeFiles } from "@coppice/testing";
import { expect } from "vitest";
import { prepare } from "./support.ts";

export function blocksOf(guide: string, language: string) {
  const text = readFileSync(join(REPOSITORY, `docs/guides/${guide}.md`), "utf8");
  return [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code = ""]) => code);
}

/** A server with no key, and a way to run the guide's next block of commands. With no `binary`, in a checkout. */
export async function follow(guide: string, binary?: string) {
  const product = await prepare({ demo: true, binary });
  const root = binary ? join(dirname(binary), "../coppice") : REPOSITORY;
  for (const name of ["dist", "examples"]) symlinkSync(join(root, name), join(product.home, name));
  await product.serve();
  writeFiles(product.home, { "suite.yaml": blocksOf(guide, "yaml").join("") });
  const alias = binary ? "" : readFileSync(join(REPOSITORY, "README.md"), "utf8").match(/^alias coppice=.*/m)?.[0];
  const finding = binary ? { PATH: `${dirname(binary)}:${process.env.PATH}` } : { COPPICE_HOME: undefined };
  const blocks = blocksOf(guide, "sh");
  async function next(variables = {}) {
    const block = blocks.shift() ?? "false";
    const env = { ...product.env, ...finding, ...variables };
    const script = `exec < /dev/null\n${alias}\n${block}`;
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd: product.home, env });
    for (const printed of block.match(/(?<=^# ).*/gm) ?? []) expect(stdout).toContain(printed);
  }
  return { product, blocks, next };
}

async function runAll({ blocks, next }) {
  do await next();
  while (blocks.length);
}

/** By guide. What a guide does on the page is done here through the API. */
export const JOBS = {
  async "debug-your-agent"({ product, blocks, next }) {
    await next();
    const [{ id }] = (await product.client.call("listSessions", {})).sessions;
    const { entries } = await product.client.call("getSession", { id });
    const result = entries.find(({ message }) => message?.role === "toolResult");
    const text = result.message.content[0].text.replace("45", "12");
    const { leafId } = await product.client.call("editEntry", { id, entryId: result.id, body: { text } });
    await next({ ENTRY: leafId });
    await next({ SESSION: id });
    expect(blocks).toEqual([]);
  },
  "work-with-the-agent": runAll,
  "test-a-change": runAll,
};
