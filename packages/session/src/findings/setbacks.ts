import type { Finding } from "@coppice/protocol";
import { nameOfFile } from "./commands.ts";
import { sentencesOf } from "./prose.ts";
import { type Step, subjectsOf } from "./step.ts";

/** A step that failed, and what became of that. */
export interface Setback {
  step: Step;
  /** The later step that put it right. */
  mendedBy?: Step;
  /** A sub-agent worked after it, and may have put it right out of sight. */
  isHandedOn: boolean;
  /** The answer says that something still fails. */
  isAdmitted: boolean;
  severity: Finding["severity"];
}

const ADMITS =
  /\b(?:fails?|failed|(?:is|are|still|\d+|one|two|three|some)(?: \w+)? (?:failing|failures?|errors?|broken|red)|(?:an?|with|existing|unrelated) (?:\w+ )?(?:failures?|errors?)(?! handl| messag)|could(?: not|n['’]t)|can(?:not|['’]t)|unable|(?:not|n['’]t) pass)\b|失败|未通过|没有?通过|报错|无法/i;
const DENIES =
  /\b(?:no|none|0|zero|without|fix(?:ed|es)|resolved|mended|gone|green|was|were|now pass\w*|pass\w* now)\b|已修复|修复了|修好|没有(?:失败|报错)/i;
const REMAINS = /\b(?:still|remain\w*|pre-?existing|unrelated)\b|仍|还有/i;
const EXPECTS_FAILURE =
  /\b(?:(?:does not|doesn['’]t) exist|(?:should|will|to) (?:fail|error)|on purpose|deliberate|intentional|whether)/i;
const NOT_THERE = /not exist|no such file|ENOENT|file not found/i;
const FOUND_NOTHING = /^\W*(?:no output\W*)?(?:(?:command )?exit(?:ed with)? code 1\W*)?$/i;

function shares(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.some((item) => b.includes(item));
}

function isSameFile(a: string, b: string): boolean {
  const [left, right] = [`/${a.replace(/^\.?\//, "")}`, `/${b.replace(/^\.?\//, "")}`];
  return left.endsWith(right) || right.endsWith(left);
}

function newTextsOf({ args }: Step): unknown[] {
  return [args.newText, args.new_string, args.content].filter(Boolean);
}

function mendsEdit(failed: Step, later: Step): boolean {
  const names = failed.paths.map(nameOfFile);
  if (later.command)
    return (
      later.action === "other" && names.some((name) => String(later.args.command ?? later.args.cmd).includes(name))
    );
  if (later.action !== "edit") return false;
  if (!names.length || failed.paths.some((path) => later.paths.some((other) => isSameFile(path, other)))) return true;
  // The path itself was the mistake.
  const wasMisplaced = failed.result.failure === "blocked" || NOT_THERE.test(failed.text.slice(0, 500));
  return wasMisplaced && (shares(names, subjectsOf(later)) || shares(newTextsOf(failed), newTextsOf(later)));
}

/** Passing tests make up for failed ones, unless each command names other files. */
function mendsTests(failed: Step, later: Step): boolean {
  if (later.action !== "test") return false;
  if (NOT_THERE.test(failed.text.slice(0, 500))) return true;
  const [before = [], after = []] = [failed, later].map((step) =>
    subjectsOf(step).flatMap((word) => /^.{0,200}?(?:test|spec).{0,200}?\.[a-z]{1,4}\b/.exec(word)?.[0] ?? []),
  );
  return !before.length || !after.length || shares(before, after);
}

function mends(failed: Step, later: Step): boolean {
  if (failed.result.failure === "unknown_tool") return true;
  if (failed.action === "edit") return mendsEdit(failed, later);
  const isSameTool = failed.result.toolName === later.result.toolName;
  if (!failed.command) return isSameTool || shares(subjectsOf(failed), subjectsOf(later));
  if (failed.action === "look" || failed.result.failure === "bad_arguments") return true;
  if (!later.command || later.action === "look") return false;
  if (failed.action === "test") {
    const isRerun = JSON.stringify(failed.args) === JSON.stringify(later.args);
    return (
      isRerun ||
      mendsTests(failed, later) ||
      (later.action === "other" && shares(subjectsOf(failed), subjectsOf(later)))
    );
  }
  if (failed.action === "check" && later.action !== "other") return true;
  // If the command names no program, any later call of the same tool counts as a fix.
  if (!failed.command.programs.length) return isSameTool;
  return shares(failed.command.programs, later.command.programs) || shares(subjectsOf(failed), subjectsOf(later));
}

/** Such as `grep` with no match, or `diff` with a difference: the exit code is the answer. */
function isProbe({ action, command, text, result }: Step): boolean {
  if (action !== "look" || !command || result.failure === "blocked") return false;
  return shares(command.programs, ["diff", "cmp", "git diff"]) || (text.length < 100 && FOUND_NOTHING.test(text));
}

/** A question that the user skipped, or that had no one to go to. Nothing went wrong in the run. */
function isUnanswered({ result }: Step): boolean {
  return result.toolName === "ask_user" && result.failure !== "bad_arguments";
}

function isAskedFor(step: Step, expectations: readonly string[]): boolean {
  const subjects = subjectsOf(step).filter((subject) => subject.includes("."));
  return expectations.some((sentence) => subjects.some((subject) => sentence.includes(subject)));
}

interface Outcome {
  prompt: string;
  answer: string;
  /** The run was stopped in the middle of its work, with no chance to put things right. */
  isStopped: boolean;
}

export function setbacksOf(steps: readonly Step[], { prompt, answer, isStopped }: Outcome): Setback[] {
  const expectations = sentencesOf(prompt).filter((sentence) => EXPECTS_FAILURE.test(sentence));
  const isAdmitted = sentencesOf(answer).some(
    (sentence) => ADMITS.test(sentence) && (REMAINS.test(sentence) || !DENIES.test(sentence)),
  );
  const successes = steps.filter(({ hasFailed }) => !hasFailed);
  const handOver = successes.findLast(({ result, args }) => result.toolName === "delegate" && !args.readOnly);
  return steps.flatMap((step) => {
    if (!step.hasFailed || step.result.failure === "repeated" || isUnanswered(step)) return [];
    // Two edits of one file in one reply are two changes, so the second does not redo the first.
    const isLater = (other: Step): boolean => (step.action === "edit" ? other.turn > step.turn : other.seq > step.seq);
    const mendedBy = successes.find((other) => isLater(other) && mends(step, other));
    // A run that ran tests and reported their failure has done its job.
    const isReported = isAdmitted && (step.action === "test" || step.action === "check") && step.evidence !== undefined;
    const isHandedOn = !!handOver && handOver.seq > step.seq;
    const isNote =
      mendedBy ||
      isHandedOn ||
      isReported ||
      isStopped ||
      isProbe(step) ||
      (step.action === "look" && isAskedFor(step, expectations));
    return { step, mendedBy, isHandedOn, isAdmitted, severity: isNote ? "note" : "fault" };
  });
}

/** A finding at a failed step. What was put right needs no advice. */
export function findingAt(
  { step: { seq, entryId, action }, mendedBy, severity }: Setback,
  kind: Finding["kind"],
  what: string,
  advice = "",
): Finding {
  const next = mendedBy
    ? action === "look"
      ? "The run went on without it."
      : `Put right in turn ${mendedBy.turn}.`
    : advice;
  return { kind, severity, seq, entryId, message: `${what} ${next}`.trim() };
}
