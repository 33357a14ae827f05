import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, routes } from "@coppice/protocol";
import { ACCIDENT, calling, damaged, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords } from "@coppice/testing";
import fc from "fast-check";
import { afterEach, expect, test } from "vitest";
import { ask, raw, sharedProduct } from "../support.ts";
import { eventually } from "../tool-support.ts";

const product = await sharedProduct();
const { client, model } = product;
const options = { timeout: FUZZ_TIMEOUT_MS };
const VERDICT = { passed: false, missing: "A greeting" };
const { sessionId, entries } = await ask(product, { text: "hi" });
const SPEC = {
  name: "e",
  cases: [
    { id: "a", text: "hi", files: { "a/b.txt": "x" }, graders: [{ type: "regex", value: "(?i)o.", not: true }] },
    { sessionId, parentId: entries[0].id, graders: [{ type: "tool_called", value: "bash" }] },
  ],
  variants: [{ name: "v", systemPrompt: "Be brief", temperature: 0, maxTurns: 2, toolsOff: ["bash"] }],
  graders: [{ type: "rubric", value: "Is kind" }],
  concurrency: 2,
};
let count = 0;

afterEach(() => expect(product.server?.stderr).toBe(""));

function judgeSays(args: string) {
  model.requests.length = 0;
  model.answer = ({ tools }) =>
    tools?.[0]?.function.name === "submit_verdict" ? calling({ name: "submit_verdict", args }) : undefined;
}

async function expectClear(path: string, body?: string | Buffer, method?: string) {
  const answer = await raw(product, `/api/${path}`, { body, method });
  expect(answer.status, `${path} ${answer.text}`).toBeLessThan(500);
  expect(answer.text).not.toMatch(ACCIDENT);
  return answer.error ? undefined : (parseJson(answer.text) ?? answer.text);
}

async function ended(id: string) {
  await eventually(async () => (await expectClear(`experiments/${id}`))?.status).not.toBe("running");
  for (const view of ["cases", "spec", "suite"]) await expectClear(`experiments/${id}/${view}`);
  const found = await expectClear(`experiments/${id}`);
  return found && routes.getExperiment.response.parse(found);
}

test("whatever an experiment's settings are, and whatever its judge says, it ends or is refused", options, async () => {
  const whole = (value: object) => mutatedRecords([value]).map((records) => records.join(""));
  const cases = fc.oneof(
    fc.tuple(whole(SPEC), fc.constant(JSON.stringify(VERDICT))),
    fc.tuple(fc.constant(JSON.stringify(SPEC)), damaged(whole(VERDICT)).map(String)),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([spec, verdict]) => {
      judgeSays(verdict);
      const started = await expectClear("experiments", spec);
      if (!started) return;
      const { status, finished, planned, trials } = await ended(started.experimentId);
      expect([status, finished]).toEqual(["completed", planned]);
      const isJudged = spec === JSON.stringify(SPEC) && !verdict.includes("true");
      if (isJudged)
        for (const { grades } of trials)
          expect(grades.find(({ grader }) => grader.startsWith("rubric")).passed).toBe(false);
      await client.call("deleteExperiment", { id: started.experimentId });
    }),
    fuzzRuns(8),
  );
});

test("whatever was done to an experiment's log, it ends, says why not, and can be deleted", options, async () => {
  judgeSays(JSON.stringify(VERDICT));
  const { experimentId } = await client.call("startExperiment", { body: SPEC });
  await ended(experimentId);
  const log = readFileSync(product.logPath(experimentId), "utf8").replaceAll(experimentId, "KEY");
  const logs = damaged(mutatedRecords(log.trim().split("\n").map(parseJson)).map((lines) => `${lines.join("\n")}\n`));
  await fc.assert(
    fc.asyncProperty(logs, async (bytes) => {
      const id = `fuzzed${++count}`;
      writeFileSync(product.logPath(id), bytes.toString("latin1").replaceAll("KEY", id), "latin1");
      await expectClear("experiments");
      await ended(id);
      await expectClear(`experiments/${id}/regrade`, '{"graders":[{"type":"equals","value":"ok"}]}');
      await ended(id);
      await expectClear(`experiments/${id}`, undefined, "DELETE");
      const { experiments } = await client.call("listExperiments", {});
      expect(experiments.map((each) => each.experimentId)).not.toContain(id);
      expect(product.server?.stderr).toBe("");
    }),
    fuzzRuns(8),
  );
});

test("whatever was done to a memory or a kept case, the others are found", options, async () => {
  for (const text of ["The fig is ripe", "The pear is hard"]) await client.call("addMemory", { body: { text } });
  await client.call("keepCase", { body: { name: "kept", sessionId, parentId: entries[0].id } });
  const folder = join(product.home, "sessions", ".documents");
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => /^(memories-|memory-scopes|.*case).*json$/.test(path))
    .map((path) => join(folder, path))
    .filter((path) => !readFileSync(path, "utf8").includes("pear"));
  expect(paths).toHaveLength(3);
  const scopePath = paths.find((path) => path.includes("memory-scopes"));
  const valid = new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
  const changes = paths.map((path) =>
    fc.tuple(fc.constant(path), damaged(mutatedRecords([parseJson(valid.get(path))]).map((each) => each.join("")))),
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof(...changes), async ([path, bytes]) => {
      for (const [each, text] of valid) writeFileSync(each, text);
      // Another stamp has them read again.
      writeFileSync(scopePath, JSON.stringify({ stamp: `${++count}` }));
      writeFileSync(path, bytes);
      for (const query of ["", "?q=fig+pear"]) {
        const { memories } = routes.listMemories.response.parse(await expectClear(`memories${query}`));
        expect(memories.map(({ text }) => text)).toContain("The pear is hard");
      }
      routes.listKeptCases.response.parse(await expectClear("cases"));
    }),
    fuzzRuns(20),
  );
});
