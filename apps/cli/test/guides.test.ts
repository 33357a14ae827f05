import { readdirSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@coppice/testing";
import { expect, test } from "vitest";
import { blocksOf, follow, JOBS } from "./guides.ts";
import { prepare } from "./support.ts";

test.for(Object.entries(JOBS))("the commands of the guide %s work", { timeout: 180_000 }, async ([guide, job]) => {
  await job(await follow(guide));
});

test("every coppice.json that a guide shows is accepted", { timeout: 120_000 }, async () => {
  const guides = readdirSync(join(REPOSITORY, "docs/guides")).map((name) => name.replace(".md", ""));
  const files = guides.flatMap((guide) => blocksOf(guide, "json"));
  const settings = Object.assign({}, ...files.map((text) => JSON.parse(text)));
  expect(Object.keys(settings)).toHaveLength(files.length);
  const product = await prepare({ demo: true, home: { "coppice.json": JSON.stringify(settings) } });
  const { code, stderr } = await product.run(["sessions"], { DEEPSEEK_API_KEY: "sk-not-a-real-key" });
  expect(code, stderr).toBe(0);
});

test("the tool, the skill, the agent and the command of the guide to extending load", async () => {
  const [skill, agent, command] = blocksOf("extending", "text");
  const home = {
    "tools/word-count.ts": blocksOf("extending", "ts")[0],
    "skills/charts/SKILL.md": skill,
    "agents/scout.md": agent,
    "commands/review.md": command,
  };
  const product = await prepare({ demo: true, home, files: { "README.md": "one two three" } });
  const { stdout } = await product.run(["run", "--permissions", "allow", 'use word_count {"path": "README.md"}']);
  expect(stdout).toContain('"words":3');
  await product.serve();
  expect(await product.client.call("listTools", { query: {} })).toMatchObject({
    skills: [{ name: "charts" }],
    agents: expect.arrayContaining([expect.objectContaining({ name: "scout" })]),
  });
  expect((await product.client.call("listCommands", { query: {} })).commands).toMatchObject([{ name: "review" }]);
});

test("the queries of the guide to data run", { timeout: 120_000 }, async () => {
  const files = {
    "data/sales.csv": "category,quantity,price\nhazel,3,7\n",
    "bank.csv": 'date;amount\n01/02/2026;"1,500"\n02/02/2026;"2,250"\n',
  };
  const product = await prepare({ demo: true, files });
  const ask = (sql: string) => product.run(["run", `use query_database ${JSON.stringify({ sql })}`]);
  const answers = [];
  for (const sql of blocksOf("data", "sql")) answers.push((await ask(sql)).stdout);
  expect(answers).toEqual([expect.stringMatching(/hazel\D+21/), expect.stringContaining("3.75")]);
});
