import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Experiment, messageOf, type Trial } from "@coppice/protocol";
import { escapeControls } from "../terminal.ts";
import { reasonsOf } from "./summary.ts";

/** XML has no way to write most control characters, half a character or U+FFFF. */
function escaped(text: string): string {
  return escapeControls(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

function lines(elements: string[]): string {
  return `\n${elements.join("\n")}\n`;
}

function testCaseOf(trial: Trial, { name, repeats }: Experiment): string {
  const { caseId, variant, repeat, outcome, answer, durationMs } = trial;
  const reasons = reasonsOf(trial);
  const text = escaped([...reasons, `Answer: ${answer}`, `Session: ${trial.sessionId}`].join("\n"));
  const problem = element(outcome === "failed" ? "failure" : "error", { message: reasons[0] ?? "" }, text);
  const attributes = { name: repeats > 1 ? `${caseId} #${repeat}` : caseId, classname: `${name}.${variant}` };
  return element("testcase", { ...attributes, time: durationMs / 1000 }, outcome === "passed" ? "" : problem);
}

function suitesOf(experiment: Experiment): string[] {
  return experiment.variants.map(({ name, passed, failed: failures, errors }) => {
    const trials = experiment.trials?.filter(({ variant }) => variant === name) ?? [];
    const time = trials.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;
    const cases = lines(trials.map((trial) => testCaseOf(trial, experiment)));
    return element("testsuite", { name, tests: passed + failures + errors, failures, errors, time }, cases);
  });
}

/**
 * A suite for each variant, and a test for each trial. A `problem` is added as an error, so that the report cannot look
 * green.
 */
export function writeJunit(file: string, { experiment, problem }: { experiment?: Experiment; problem?: string }): void {
  const suites = experiment ? suitesOf(experiment) : [];
  if (problem) {
    const test = element(
      "testcase",
      { name: "all trials ran", classname: "coppice eval" },
      element("error", { message: problem }),
    );
    suites.push(element("testsuite", { name: "coppice eval", tests: 1, failures: 0, errors: 1 }, test));
  }
  try {
    if (existsSync(file) && statSync(file).isFile() && /^\s*[^<\s]/.test(readFileSync(file, "utf8")))
      throw new Error("it holds something other than XML");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", {}, lines(suites))}\n`);
  } catch (error) {
    throw new Error(`Cannot write ${file}: ${messageOf(error)}.`);
  }
}
