import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { failing, pausing, REPOSITORY, type SentBody, TEST_KEY, writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readSuite } from "../src/eval/suite/suite.ts";
import { inTerminal, prepare } from "./support.ts";

const questionIn = ({ messages }: SentBody) => JSON.stringify(messages.at(-1)?.content);
const ASK = `
import { spawn } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
const [text, { COPPICE_TEXT, COPPICE_SUITE, OPENAI_BASE_URL }] = [process.argv[2], process.env];
const child = spawn("sleep", ["600"], { stdio: "inherit" });
appendFileSync(COPPICE_SUITE + "/pids", child.pid + "\\n");
writeFileSync("made.txt", "");
const body = JSON.stringify({ model: "m", stream: true, messages: [{ role: "user", content: COPPICE_TEXT }] });
await (await fetch(OPENAI_BASE_URL + "/chat/completions", { method: "POST", body })).text();
if (text === "crash") throw new Error("out of order");
console.log("[" + text + "]");
process.exit();`;

function livingIn(folder: string) {
  const pids = readFileSync(join(folder, "pids"), "utf8").trim().split("\n");
  return pids.filter((pid) => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z"));
}

test("cases stay text as written, and each mistake is refused with its file and line", async () => {
  const product = await prepare();
  const read = (files: Record<string, string>) => {
    writeFiles(product.folder, files);
    return readSuite(join(product.folder, "s.yaml"), {});
  };
  const graders = [
    { type: "equals", value: "1.50" },
    { type: "contains", not: true, value: "007" },
  ];
  for (const files of [
    { "s.yaml": "cases: c.csv", "c.csv": "\uFEFFTitle\r\n\r\nID;Text;Expected;Not contains;#x\r\n007;1,50;1.50;007;y" },
    { "s.yaml": "cases: c.jsonl", "c.jsonl": '{"id":"007","text":"1,50","expected":1.50,"not_contains":["007"]}\n\n' },
    {
      "s.yaml":
        "cases:\n- id: 007\n  text: 1,50\n  graders: [{type: equals, value: 1.50}, {type: contains, not: true, value: 007}]",
    },
  ])
    expect((await read(files)).spec.cases).toEqual([{ id: "007", text: "1,50", graders }]);

  const variant = "cases: [{text: a}]\nvariants:\n  - name: a\n";
  for (const [suite, table, problem] of [
    ["cases: c.csv", 'text,regex\n"two\nlines",a\nb,(', /c\.csv:4: value: is an invalid regular/],
    ["cases: c.csv", "text,contians\na,b", /c\.csv:1: there is no column "contians"/],
    ["cases: c.csv", "id,text\n1,a\n2,b, c", /c\.csv:3: the header has 2 cells, and this row 3/],
    ["cases: c.csv", "id,text\n1,a\n\n1,b", /c\.csv:4: id: is that of an earlier case/],
    ["name: x\ncases: gone.csv", "", /s\.yaml:2: Cannot read .*gone\.csv/],
    ["cases: c.csv\ncases: c.csv", "", /s\.yaml:2: Map keys must be unique/],
    [`${variant}    sytemPrompt: b`, "", /s\.yaml:4: there is no field named "sytemPrompt"/],
    [`${variant}    command: node gone.mjs`, "", /s\.yaml:4: command: there is no file/],
    [`${variant}    command: cat | wc`, "", /s\.yaml:4: command: is run by no shell/],
  ] as const)
    await expect(read({ "s.yaml": suite, "c.csv": table })).rejects.toThrow(problem);

  await read({ "s.yaml": "cases: c.csv", "c.csv": "text,tool_called\na,calculator\nb,calcluator" });
  for (const [flags, problem] of [
    [[], /c\.csv:3: value: there is no tool "calcluator"/],
    [["--min-pass", "90"], /--min-pass must be a rate/],
    [["--repeats", "2"], /unknown option/],
  ] as const)
    expect(await product.run(["eval", "s.yaml", ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(problem),
    });
  expect(product.model.requests).toEqual([]);
});

test("errors change the exit code only where they could change the outcome, and answers stay text", async () => {
  const product = await prepare({ env: { COPPICE_TOKEN: "a-token-for-this-test" } });
  await product.serve();
  product.model.answer = (body) =>
    ({ '"c"': "</failure>]]>&\0\x1b[2J\uffff\ud800\n::error::", '"d"': failing(401, "bad key") })[questionIn(body)] ??
    "right";
  writeFiles(product.folder, {
    "s.yaml": 'cases: c.csv\nvariants: [name: "a\\n::b"]\ngraders: [{type: contains, value: right}]',
    "c.csv": "text\na\nb\nc\nd",
  });
  const gate = (rate: string) => product.run(["eval", "s.yaml", "--min-pass", rate, "--junit", "out/r.xml"]);
  const results = [await gate("50%"), await gate("0.75"), await gate("0.76")];
  expect(results.map(({ code }) => code)).toEqual([0, 2, 1]);
  const [stdout = "", xml] = [results[0]?.stdout, readFileSync(join(product.folder, "out/r.xml"), "utf8")];
  expect(stdout).toMatch(/Failed: case 3.*Not graded: case 4.*bad key.*2\/3 +66\.6%/s);
  expect(stdout).toContain(product.url);
  expect(results.map((result) => result.stdout).join("") + xml).not.toMatch(/[^\P{Cc}\n]|^::/mu);
  expect(xml).not.toMatch(/\uffff|]]>|&(?!#(10|34|38|60|62);)/);
  expect(xml.match(/<\/?(failure|error)/g)).toEqual(["<failure", "</failure", "<error", "</error"]);
  expect((await product.run(["eval", "s.yaml", "--max-cost", "1", "--repeat", "9"])).code).toBe(2);
});

test("a command gets its text as text, works in the trial's folder, and leaves no process", async () => {
  const product = await prepare();
  const texts = ['$(touch x); "a"', "--help", "crash"];
  const suite = {
    cases: texts.map((text) => ({ text, graders: [{ type: "contains", value: `${text}]` }] })),
    variants: [
      { name: "mine", command: "node ask.mjs" },
      { name: "stuck", command: ["sh", "-c", "sleep 600"], timeout: 0.2 },
    ],
  };
  writeFiles(product.folder, { "t/s.json": JSON.stringify(suite), "t/ask.mjs": ASK });
  const { code, stdout } = await product.run(["eval", "t/s.json", "--min-pass", "1"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/case 3.*out of order.*time limit of 0\.2 s.*2\/3/s)]);
  expect(product.model.requests.map(({ messages }) => messages[0]?.content).sort()).toEqual(texts.toSorted());
  expect(["made.txt", "t/made.txt"].filter((path) => existsSync(join(product.folder, path)))).toEqual([]);
  await expect.poll(() => livingIn(join(product.folder, "t"))).toEqual([]);
});

test("own and command trials share the concurrency, and Ctrl-C cancels them", async () => {
  const product = await prepare();
  await product.serve();
  product.model.answer = (body) => (questionIn(body) === '"a"' && body.tools ? "ok" : pausing("wait").step);
  const suite =
    "concurrency: 2\ncases: [text: a, text: b, text: c]\nvariants: [name: own, {name: mine, command: node ask.mjs}]";
  writeFiles(product.folder, { "s.yaml": suite, "ask.mjs": ASK });
  const terminal = inTerminal(product, ["eval", "s.yaml"]);
  await terminal.sees("░ 1/6");
  await expect.poll(() => product.model.requests.length).toBe(3);
  const [{ experimentId: id = "" } = {}] = (await product.client.call("listExperiments")).experiments;
  expect((await product.client.call("getExperiment", { id })).running).toHaveLength(2);
  terminal.type("\x03");
  expect(await terminal.exitCode).toBe(130);
  expect(await product.client.call("getExperiment", { id })).toMatchObject({ status: "cancelled", finished: 1 });
  if (existsSync(join(product.folder, "pids"))) await expect.poll(() => livingIn(product.folder)).toEqual([]);
});

test("a saved experiment runs in another home, and holds no secret", async () => {
  const files = { "notes.txt": "code: 007\npassword hunter2-hunter2-77\n", ".env": "DB_PASSWORD=hunter2-hunter2-77\n" };
  const [here, there] = [await prepare({ files }), await prepare()];
  await here.serve();
  await here.run(["run", "read the notes", "--system-prompt", `Be brief. ${TEST_KEY}`]);
  const [{ id: sessionId = "" } = {}] = (await here.client.call("listSessions")).sessions;
  const [first, last] = (await here.client.call("getSession", { id: sessionId })).entries ?? [];
  const suiteOf = async (start: { parentId: string | null; text?: string }) => {
    const body = { cases: [{ sessionId, ...start }], variants: [{ name: "a" }, { name: "b", systemPrompt: null }] };
    const { experimentId: id } = await here.client.call("startExperiment", { body });
    return (await here.client.download("experimentSuite", { id })).text();
  };
  const text = await suiteOf({ parentId: first?.id ?? null });
  expect(text).not.toMatch(new RegExp(`hunter2|${TEST_KEY}|${sessionId}`));
  expect(parse(text).cases).toEqual([
    { id: "1", text: "read the notes", files: { "notes.txt": expect.stringContaining("code: 007") } },
  ]);
  writeFiles(there.folder, { "s.yaml": text });
  expect((await there.run(["eval", "s.yaml", "--min-pass", "1"])).code).toBe(0);
  expect(there.model.requests.map((body) => JSON.stringify(body).includes("Be brief.")).sort()).toEqual([false, true]);

  const fromMiddle = await suiteOf({ parentId: last?.id ?? null, text: "and then?" });
  expect(fromMiddle).toMatch(/# This case needs its session.*middle of a conversation/);
  writeFiles(here.folder, { "s.yaml": fromMiddle });
  expect((await here.run(["eval", "s.yaml", "--min-pass", "1"])).code).toBe(0);
});

test("the example needs no key", async () => {
  const { code, stdout } = await (await prepare({ demo: true })).run([
    "eval",
    join(REPOSITORY, "examples/refunds.yaml"),
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("“refund agent” is better")]);
});
