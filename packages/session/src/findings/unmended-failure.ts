import { type Finding, quoted } from "@coppice/protocol";
import { causeOf } from "./failed-call.ts";
import { findingAt } from "./setbacks.ts";
import { type Step, subjectsOf } from "./step.ts";
import type { Trace } from "./trace.ts";

const WRITERS = /^(?:cat|echo|printf|tee|sed)$/;

function isEdit({ action, command }: Step): boolean {
  const programs = action === "other" ? (command?.programs ?? []) : [];
  return action === "edit" || (programs.length > 0 && programs.every((program) => WRITERS.test(program)));
}

function isWork(step: Step): boolean {
  return isEdit(step) || step.action === "test" || step.action === "check";
}

export function unmendedFailures({ setbacks, answer, steps }: Trace): Finding[] {
  if (!answer) return [];
  const open = setbacks.filter(
    ({ step, mendedBy, isHandedOn }) => !mendedBy && !isHandedOn && isWork(step) && step.result.failure !== "blocked",
  );
  // Of several attempts at the same thing, only the last is reported.
  const lastTries = new Map(open.map((setback) => [`${setback.step.action} ${subjectsOf(setback.step)}`, setback]));
  const lastEdit = steps.findLast(({ action, hasFailed }) => action === "edit" && !hasFailed);
  return [...lastTries.values()].map((setback) => {
    const { step, isAdmitted } = setback;
    const isUntested = lastEdit && lastEdit.seq > step.seq;
    const outcome = isEdit(step)
      ? "The file was not changed after that"
      : isUntested
        ? "It was not run again after the last edit"
        : "It did not pass after that";
    const what = `${step.title} failed: ${quoted(step.evidence ?? causeOf(step))}. ${outcome}${isAdmitted ? "" : ", and the answer does not say so"}.`;
    const advice = "Ask for it again, or tell the model to check its work before it answers.";
    return findingAt(setback, "unmended_failure", what, advice);
  });
}
