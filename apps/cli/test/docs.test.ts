import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "@coppice/testing";
import { expect, test } from "vitest";
import { referencePages } from "../../../scripts/reference/pages.ts";

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const PAGES = [
  ...["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "sessions/README.md"],
  ...readdirSync(join(REPOSITORY, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));
const proseOf = (path: string) => read(path).replace(/```.*?```/gs, "");
const wordsIn = (path: string) => read(path).match(/\S+/g)?.length ?? 0;
const generated = referencePages();

test("the generated pages are up to date; `npm run reference` makes them", () => {
  for (const [path, text] of generated) expect(read(path), path).toBe(text);
});

test("the hand-written manual stays short", () => {
  const written = PAGES.filter((page) => page.startsWith("docs/") && !generated.some(([path]) => path === page));
  expect(wordsIn("README.md")).toBeLessThanOrEqual(1049);
  expect(written.reduce((sum, page) => sum + wordsIn(page), wordsIn("README.md"))).toBeLessThanOrEqual(26_000);
});

function exists(target: string) {
  const [path = "", anchor] = target.split("#");
  if (!existsSync(join(REPOSITORY, path))) return false;
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  return (
    !anchor ||
    proseOf(path)
      .match(/^#+ .*/gm)
      ?.map(anchorOf)
      .includes(anchor)
  );
}

test("every link, anchor and path leads somewhere, and the README leads to every page", () => {
  const linksIn = (page: string) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link = ""]) =>
      link.startsWith("#") ? page + link : join(dirname(page), link),
    );
  const pathsIn = (page: string) =>
    proseOf(page).match(/(?<=(?<!Write )`)(apps|packages|scripts)\/[\w./-]+(?=`)/g) ?? [];
  const inDocs = PAGES.flatMap((page) => [...linksIn(page), ...pathsIn(page)].map((target) => `${page}:${target}`));
  const code = ["apps", "packages", "bench", "e2e", "scripts", "Dockerfile", "compose.yaml"];
  const search = [
    "-roE",
    "--exclude-dir=node_modules",
    "--exclude-dir=fixtures",
    "docs/[a-z/-]+\\.md(#[a-z-]+)?",
    ...code,
  ];
  const inCode = execFileSync("grep", search, { cwd: REPOSITORY, encoding: "utf8" }).trim().split("\n");
  expect([...inDocs, ...inCode].filter((found) => !exists(found.split(":")[1] ?? ""))).toEqual([]);
  const listed = linksIn("README.md");
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});
