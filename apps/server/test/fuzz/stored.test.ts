import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords, writeFiles } from "@coppice/testing";
import fc from "fast-check";
import { afterEach, expect, test } from "vitest";
import { raw, sharedProduct } from "../support.ts";
import { expectUsable, recordedSession } from "./usable.ts";

const product = await sharedProduct();
const { log, journal, journalName } = await recordedSession(product);
const runs = log.filter(({ type }) => type === "run");
const fileOf = (records: string[]) => `${records.join("\n")}\n`;
const cleanFile = (records: unknown[]) => Buffer.from(fileOf(records.map((record) => JSON.stringify(record))));
let count = 0;

afterEach(() => expect(product.server?.stderr).toBe(""));

async function expectOpensOrSaysWhy(logBytes: Buffer, journalBytes: Buffer) {
  const id = `fuzzed${++count}`;
  const named = (bytes: Buffer) => Buffer.from(bytes.toString("latin1").replaceAll("KEY", id), "latin1");
  writeFiles(join(product.home, "sessions"), {
    [`${id}.jsonl`]: named(logBytes),
    [`${id}/${journalName.replace("KEY", id)}`]: named(journalBytes),
  });

  const runPaths = runs
    .map((run) => `/api/runs/${run.id.replace("KEY", id)}`)
    .flatMap((path) => [path, `${path}/events`]);
  const answers = [];
  for (const path of [`/api/sessions/${id}`, "/api/sessions?q=go", ...runPaths]) answers.push(await raw(product, path));
  for (const { status, text } of answers) {
    expect([200, 404, 409], text).toContain(status);
    expect(text).not.toMatch(ACCIDENT);
  }
  if (answers[0].status === 200) await expectUsable(product, id);
  expect(readFileSync(product.logPath(id)).indexOf(named(logBytes)), "the log is only added to").toBe(0);
  await raw(product, `/api/sessions/${id}`, { method: "DELETE" });
}

test("whatever was done to a log, its session works or says why not", { timeout: FUZZ_TIMEOUT_MS }, async () => {
  const logs = damaged(mutatedRecords(log).map(fileOf));
  await fc.assert(
    fc.asyncProperty(logs, (bytes) => expectOpensOrSaysWhy(bytes, cleanFile(journal))),
    fuzzRuns(25),
  );
});

test("whatever was done to a journal, its session works and its stream ends", {
  timeout: FUZZ_TIMEOUT_MS,
}, async () => {
  const journals = damaged(mutatedRecords(journal).map(fileOf));
  // A log that was cut short has a run to recover from its journal.
  const logs = fc
    .oneof(fc.constant(log.length), fc.integer({ min: 2, max: log.length }))
    .map((length) => cleanFile(log.slice(0, length)));
  await fc.assert(fc.asyncProperty(logs, journals, expectOpensOrSaysWhy), fuzzRuns(25));
});

test("arguments too deep to be sent cost their line alone", async () => {
  const deepened = (records: unknown[]) =>
    Buffer.from(
      String(cleanFile(records)).replaceAll('"content":"a"', `"content":${"[".repeat(20_000)}${"]".repeat(20_000)}`),
    );
  expect(deepened(log).length).toBeGreaterThan(40_000);
  await expectOpensOrSaysWhy(deepened(log), deepened(journal));
});
