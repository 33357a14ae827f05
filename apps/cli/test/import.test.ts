import { expect, test } from "vitest";
import { prepare } from "./support.ts";

const conversation = (text: string) =>
  JSON.stringify({
    messages: [
      { role: "user", content: text },
      { role: "assistant", content: "Yes." },
    ],
  });

const files = {
  "logs/a.json": conversation("Is it hazel?\u001b[2J"),
  "logs/deep/b.json": conversation("Is it willow?"),
  "logs/notes.txt": "No conversation.",
  "logs/node_modules/c.json": conversation("Not searched"),
};

test("a folder is searched, other files in it are skipped, and a second import adds nothing", async () => {
  const product = await prepare({ files });
  const { code, stdout, stderr } = await product.run(["import", "logs"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^\S+ {2}Is it hazel\?.*\(2 new entries\)\n\S+ {2}Is it willow\? \(2 new entries\)\n$/);
  expect(stdout).not.toContain("\u001b");
  expect(stderr).toContain("[2/3] logs/deep/b.json");
  expect(stderr).toContain("2 imported, 0 unchanged, 1 skipped, 0 failed.");
  expect((await product.run(["import", "logs"])).stderr).toContain("0 imported, 2 unchanged");
});

test("a named file that is missing or of no known format fails, and the others still come in", async () => {
  const product = await prepare({ files });
  const { code, stderr } = await product.run(["import", "gone.json", "logs/notes.txt", "logs/a.json"]);
  expect(code).toBe(1);
  expect(stderr).toContain("gone.json: There is no such file");
  expect(stderr).toContain('"notes.txt" is in no format');
  expect(stderr).toContain("1 imported, 0 unchanged, 0 skipped, 2 failed.");
});
