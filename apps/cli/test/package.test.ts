import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { calling, REPOSITORY } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { prepare } from "./support.ts";

const INSTALL_TIMEOUT_MS = 300_000;

test("the packed tarball, installed elsewhere, serves the page and runs a tool", {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  // Under a dot folder, as with nvm, which file servers like to refuse.
  const folder = mkdtempSync(join(tmpdir(), ".coppice-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const npm = (...args: string[]) => promisify(execFile)("npm", args, { cwd: folder });
  writeFileSync(join(folder, "package.json"), "{}");
  // No `prepare`: a rebuild would take `dist` away from the tests that are running beside this one.
  const [{ filename }] = JSON.parse((await npm("pack", REPOSITORY, "--ignore-scripts", "--json")).stdout);
  await npm("install", `./${filename}`, "--prefer-offline", "--no-audit", "--no-fund");

  const product = await prepare({ binary: join(folder, "node_modules/.bin/coppice"), files: { "a.txt": "needle" } });
  await product.serve();
  const script = (await (await fetch(product.url)).text()).match(/src="(\/assets\/[^"]+)"/)?.[1];
  expect((await fetch(`${product.url}${script}`)).headers.get("content-type")).toContain("javascript");

  product.model.script(calling({ name: "search_files", args: { pattern: "needle" } }), "Found.");
  const { answer, messages } = await product.client.call("prompt", { body: { text: "find it" } });
  expect(answer).toBe("Found.");
  expect(messages?.[2]).toMatchObject({ isError: false, content: [{ text: expect.stringContaining("a.txt") }] });
});
