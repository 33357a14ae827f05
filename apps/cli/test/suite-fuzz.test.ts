import { mkdtempSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAX_BODY_BYTES, NewExperiment, TrialOutput } from "@coppice/protocol";
import {
  ACCIDENT,
  damaged,
  type Files,
  FUZZ_TIMEOUT_MS,
  fuzzRuns,
  mutatedRecords,
  mutatedText,
  writeFiles,
} from "@coppice/testing";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { runCaptured } from "../src/eval/process.ts";
import { readSuite } from "../src/eval/suite/suite.ts";

const folder = mkdtempSync(join(tmpdir(), "coppice-suite-"));
afterAll(() => rmSync(folder, { recursive: true }));

const CASES = [
  { id: "a", text: "6*7?", expected: "42", not_contains: ["41"], "file:a.txt": "x", notes: "n" },
  { prompt: "hi", files: { "b/c.txt": "y" }, graders: [{ type: "regex", value: "(?i)h.", not: true }] },
];
const SUITE = {
  name: "s",
  repeats: 2,
  cases: [{ id: "a", text: "hi", files: { "a.txt": "x" } }],
  variants: [
    { name: "a", temperature: 0.5 },
    { name: "b", command: ["node", "-e", "1"], timeout: 5 },
  ],
  graders: [{ type: "rubric", value: "Is kind" }],
};
const YAML = `# A suite
graders: &usual
  - { type: contains, value: 007 }
cases:
  - &first
    id: a
    text: |
      Two
      lines
  - <<: *first
    id: "b"
    graders: *usual
variants:
  - name: own
    command: node -e '1'
`;
const CSV = 'id,text,expected,not_regex,file:a.txt\na,"6*7, please",42,4[13],"x\ny"\nb,hi,,h,\n';

function read(name: string, content: Files[string]) {
  writeFiles(folder, { "suite.yaml": `cases: ${name}`, [name]: content });
  return readSuite(join(folder, "suite.yaml"), {});
}

test.each([
  ["suite.yaml", mutatedText(YAML)],
  ["suite.yaml", mutatedRecords([SUITE]).map((records) => records.join("\n"))],
  ["cases.jsonl", mutatedRecords(CASES).map((lines) => lines.join("\n"))],
  ["cases.json", mutatedRecords(CASES).map((lines) => `[${lines.join(",\n")}]`)],
  ["cases.csv", mutatedText(CSV)],
])(
  "whatever was done to %s, it gives an experiment or the line at fault",
  { timeout: FUZZ_TIMEOUT_MS },
  async (name, texts) => {
    await fc.assert(
      fc.asyncProperty(damaged(texts), async (bytes) => {
        const { spec, message } = await read(name, bytes).catch((error) => error);
        if (spec) return void NewExperiment.parse(JSON.parse(JSON.stringify(spec)));
        expect(message).toMatch(/^\S+\.\w+:\d+: /);
        expect(message).not.toMatch(ACCIDENT);
      }),
      fuzzRuns(20),
    );
  },
);

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

test.each([
  ["suite.yaml", `cases: ${"[".repeat(20_000)}`, "nested too deep"],
  ["suite.yaml", "cases:\n- &a\n  <<: *a", "3: *a stands inside what it names"],
  ["suite.yaml", "name: *a\ncases: &a []", "1: there is no anchor &a above"],
  ["suite.yaml", `a0: &a0 [x]\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`, "over 16 MiB"],
  ["suite.yaml", `cases:\n- text: &t ${"a".repeat(2 ** 20)}\n${lines(999, () => "- text: *t")}`, "over 16 MiB"],
  ["suite.yaml", `cases: [${"{},".repeat(2 ** 22)}]`, "more values than an experiment may"],
  ["suite.yaml", `cases:\n- files:\n${lines(10_000, (n) => `    f${n % 9999}: a`)}`, "10002: Map keys must be unique"],
  ["suite.yaml", "```yaml\ncases: []\n```", "1: remove the lines of ```"],
  ["suite.yaml", '// mine\n{\n  "cases": []\n}', "1: a comment must begin with #"],
  ["suite.yaml", "name:\u00a0a\ncases: []", "1: it has a no-break space"],
  ["cases.jsonl", "# mine\n// mine\n7", "3: a case must be an object"],
  ["cases.jsonl", lines(10_001, () => "{}"), "the limit is 10000"],
  ["cases.csv", `text\n${lines(10_001, () => "a")}`, "the limit is 10000"],
])("a %s that is past a limit or was pasted is refused with the cause (%#)", async (name, text, words) => {
  await expect(read(name, text)).rejects.toThrow(words);
});

test("a file of cases may hold the most that an experiment takes, and a huge one is not read", async () => {
  const { spec } = await read("cases.csv", `text,contains\n${lines(10_000, (n) => `Case ${n},a`)}`);
  expect(spec.cases).toHaveLength(10_000);
  truncateSync(join(folder, "cases.csv"), 2 ** 30);
  await expect(readSuite(join(folder, "suite.yaml"), {})).rejects.toThrow("it is over 16 MiB");
});

test("of whatever a command prints, the end is kept, as text that a request can carry", async () => {
  const print = `for (const out of [process.stdout, process.stderr]) out.write(Buffer.alloc(2e7, Buffer.from([1, 0, 255, 240, 159])));
    console.log("end"); process.exitCode = 1`;
  const limits = { folder, seconds: 60, signal: new AbortController().signal };
  const output = TrialOutput.parse(await runCaptured([process.execPath, "-e", print], {}, limits));
  expect([output.answer.length, output.answer.slice(-3), output.problem.length]).toEqual([2 ** 20 - 1, "end", 1000]);
  expect(Buffer.byteLength(JSON.stringify(output))).toBeLessThan(MAX_BODY_BYTES);
});
