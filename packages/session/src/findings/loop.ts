import type { Finding } from "@coppice/protocol";
import type { Step } from "./step.ts";
import type { Trace } from "./trace.ts";

const CYCLE_LENGTHS = [1, 2, 3, 4];
const WAITS = /write_stdin|wait|poll|sleep|(?:Bash|Task)Output/i;

function isSame(a: Step | undefined, b: Step | undefined): boolean {
  return !!a && a.title === b?.title && a.text === b.text && JSON.stringify(a.args) === JSON.stringify(b.args);
}

/** Whether the steps up to `index` have gone round twice, or one step has come three times. */
function repeatsAt(steps: readonly Step[], index: number, period: number): boolean {
  for (let back = 0; back < Math.max(period, 2); back++)
    if (!isSame(steps[index - back], steps[index - back - period])) return false;
  return true;
}

/** One call, or a short cycle of them, again and again with the same results. A repeat with a new result is honest. */
export function loops(trace: Trace): Finding[] {
  const findings: Finding[] = [];
  const add = ({ seq, entryId }: Step, message: string, severity: Finding["severity"] = "fault"): void => {
    findings.push({ kind: "loop", severity, seq, entryId, message });
  };
  const steps = trace.steps.filter((step) => {
    const { failure, toolName } = step.result;
    if (failure === "repeated") add(step, `${toolName} was called again after two identical results, and was not run.`);
    return failure !== "repeated";
  });
  let inLoop: number | undefined;
  for (const [index, step] of steps.entries()) {
    if (inLoop && isSame(step, steps[index - inLoop])) continue;
    inLoop = CYCLE_LENGTHS.find((period) => repeatsAt(steps, index, period));
    if (!inLoop) continue;
    const cycle = steps.slice(index - inLoop + 1, index + 1);
    const titles = cycle.map(({ title }) => title).join(" → ");
    const isWaiting = cycle.some(
      ({ result, title }) => WAITS.test(result.toolName) || / sleep \d|\/background-\d/.test(title),
    );
    const message =
      inLoop === 1
        ? `${titles} was called 3 times in a row, with the same result.`
        : `The calls ${titles} went round twice, with the same results.`;
    add(step, message, isWaiting ? "note" : "fault");
  }
  return findings;
}
