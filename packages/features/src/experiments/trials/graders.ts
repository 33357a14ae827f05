import type { Consultant } from "@coppice/agent";
import { judgeByRubric, madeUpReply } from "@coppice/agent";
import type { Sandbox } from "@coppice/machine";
import type { EventBody, Grade, Grader, SessionEntry } from "@coppice/protocol";
import { graderPatternOf, messageOf, messagesOf, previewOf, quoted, textOf, toolCallsOf } from "@coppice/protocol";
import { matchInTime } from "@coppice/tools";

const COMMAND_SECONDS = 600;
/** Linux limits the length of an environment variable. */
const LONGEST_ANSWER_BYTES = 128 * 1024 - 100;
const LONGEST_OUTPUT = 1000;
/** Short, since every trial runs the pattern and blocks the server meanwhile. */
const PATTERN_MS = 250;
/** A script that the trial should have made gives "No such file" instead. */
const NO_PROGRAM = /^bash: line \d+: ([^:\n]+): command not found/gm;
const BAD_SYNTAX = /^bash: (-c: )?line \d+: (syntax error|unexpected EOF)/m;
const NOT_FOUND = 127;

/** What a trial has left, and the means to look at it. */
export interface Evidence {
  answer: string;
  /** The path to the trial's last entry. */
  path: SessionEntry[];
  /** All that was done for the user's last message, by sub-agents too. */
  steps: SessionEntry[];
  signal: AbortSignal;
  sandbox(): Promise<Sandbox>;
  judge(): Promise<Consultant>;
}

type Finding = { holds: boolean; reason: string };

/** Normalizes a text, so that texts which look the same compare as equal. */
function plain(text: string): string {
  return text.normalize().replaceAll("\r\n", "\n");
}

function checkText({ type, value }: Grader, answer: string): Finding {
  if (type === "equals")
    return { holds: plain(answer).trim() === plain(value).trim(), reason: `The answer is ${quoted(answer)}.` };
  if (type === "contains") {
    const holds = plain(answer).includes(plain(value));
    return { holds, reason: `The answer ${holds ? "contains" : "does not contain"} ${quoted(value)}.` };
  }
  const pattern = graderPatternOf(value);
  const found = matchInTime(() => pattern.exec(answer.trim())?.[0], { field: "regex", limitMs: PATTERN_MS });
  return {
    holds: found !== undefined,
    reason: found === undefined ? "Nothing in the answer matches." : `${quoted(found)} matches.`,
  };
}

function checkCalls(name: string, steps: SessionEntry[]): Finding {
  const called = new Set(messagesOf(steps).flatMap((message) => toolCallsOf(message).map((call) => call.name)));
  if (called.has(name.trim())) return { holds: true, reason: `${name} was called.` };
  return { holds: false, reason: called.size ? `It called only ${[...called].join(", ")}.` : "It called no tool." };
}

/** Whether the grader's command is itself broken. A command that runs or prints the answer may show the same errors. */
async function isBroken(text: string, output: string, { sandbox, signal }: Evidence): Promise<boolean> {
  const words = text.split(/[\s;&|()`"']+/);
  if ([...output.matchAll(NO_PROGRAM)].some(([, name = ""]) => words.includes(name))) return true;
  if (!BAD_SYNTAX.test(output)) return false;
  const check = { text: 'bash -n -c "$GRADER"', env: { GRADER: text }, timeoutSeconds: COMMAND_SECONDS, signal };
  return (await (await sandbox()).run(check)).exitCode !== 0;
}

async function runCommand({ value: text, not }: Grader, evidence: Evidence): Promise<Finding> {
  const { answer, sandbox, signal } = evidence;
  const fits = Buffer.byteLength(answer) <= LONGEST_ANSWER_BYTES;
  if (!fits && text.includes("COPPICE_ANSWER"))
    throw new Error("The answer is too long for a variable, at over 128 KB.");
  const env = { COPPICE_ANSWER: fits ? answer.replaceAll("\0", "") : "" };
  const { status, exitCode, output } = await (await sandbox()).run({
    text,
    env,
    timeoutSeconds: COMMAND_SECONDS,
    signal,
  });
  const ending = output.trim().slice(-LONGEST_OUTPUT).toWellFormed();
  if (status !== "exited") throw new Error(`The command did not finish: ${status.replace("_", " ")}.\n${ending}`);
  // A command that was not found must not pass for one that failed.
  if (exitCode && ((not && exitCode === NOT_FOUND) || (await isBroken(text, output, evidence))))
    throw new Error(`The command cannot be run.\n${ending}`);
  return { holds: exitCode === 0, reason: `It exited with ${exitCode}.\n${ending}`.trim() };
}

async function* askJudge(rubric: string, { path, answer, judge }: Evidence): AsyncGenerator<EventBody, Finding> {
  const last = path.at(-1);
  const endsInAnswer = last?.type === "message" && last.message.role === "assistant" && textOf(last.message) === answer;
  const printed: SessionEntry = {
    type: "message",
    id: "answer",
    parentId: null,
    timestamp: "",
    message: madeUpReply(answer),
  };
  const consultant = await judge();
  const asking = judgeByRubric(consultant, rubric, endsInAnswer || !answer ? path : [...path, printed]);
  let problem = "";
  for (let step = await asking.next(); ; step = await asking.next()) {
    if (step.done) {
      if (!step.value) throw new Error(problem);
      const { passed, missing } = step.value;
      return {
        holds: passed,
        reason: previewOf(missing, LONGEST_OUTPUT) || `It ${passed ? "meets" : "does not meet"} the rubric.`,
      };
    }
    if (step.value.type === "notice") problem = step.value.message;
    yield step.value.type === "model_request" ? { ...step.value, model: consultant.model.name } : step.value;
  }
}

/** Never throws: a grader that fails gives a grade that says so. */
export async function* grade(grader: Grader, evidence: Evidence): AsyncGenerator<EventBody, Grade> {
  const { type, value, not = false } = grader;
  const name = `${not ? "not " : ""}${type} ${previewOf(value, 60)}`;
  try {
    let finding: Finding;
    if (type === "rubric") finding = yield* askJudge(value, evidence);
    else if (type === "command") finding = await runCommand(grader, evidence);
    else finding = type === "tool_called" ? checkCalls(value, evidence.steps) : checkText(grader, evidence.answer);
    return { passed: finding.holds !== not, reason: finding.reason, grader: name };
  } catch (error) {
    return { passed: false, reason: messageOf(error), grader: name, isError: true };
  }
}
