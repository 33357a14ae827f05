import { counted, type Experiment, type VariantResult } from "@coppice/protocol";

export const [PASSED, FAILED, NOT_GRADED] = [0, 1, 2] as const;

export interface Gate {
  code: 0 | 1 | 2;
  lines: string[];
}

/** Rounded down, so that a rate under a limit never reads as that limit. */
export function percent(rate: number): string {
  return `${Math.floor(rate * 1000 + 1e-9) / 10}%`;
}

/** Errors count only where they could change the outcome: it must be the same whether they would pass or fail. */
function judge({ name, passed, failed, errors }: VariantResult, minPass: number | undefined): Gate {
  const total = passed + failed + errors;
  if (!(passed + failed)) return { code: NOT_GRADED, lines: [`No trial of “${name}” could be graded.`] };
  if (minPass === undefined || passed / total >= minPass) return { code: PASSED, lines: [] };
  const [passes, limit] = [`“${name}” passes ${passed} of ${passed + failed}`, `--min-pass ${percent(minPass)}`];
  if ((passed + errors) / total < minPass) return { code: FAILED, lines: [`${passes}, which is under ${limit}.`] };
  return {
    code: NOT_GRADED,
    lines: [`${passes}, but its ${counted(errors, "error")} could put it on either side of ${limit}.`],
  };
}

export function gateOf({ status, stoppedBecause, finished, planned, variants }: Experiment, minPass?: number): Gate {
  if (status !== "completed") {
    const stopped = `It was stopped after ${finished} of ${counted(planned, "trial")}. ${stoppedBecause ?? ""}`;
    return { code: NOT_GRADED, lines: [stopped.trim()] };
  }
  const gates = variants.map((variant) => judge(variant, minPass));
  const code = [FAILED, NOT_GRADED].find((each) => gates.some((gate) => gate.code === each));
  if (code) return { code, lines: gates.flatMap(({ lines }) => lines) };
  if (minPass !== undefined) return { code: PASSED, lines: [`Every variant reaches --min-pass ${percent(minPass)}.`] };
  const hasFailures = variants.some(({ failed }) => failed);
  return { code: PASSED, lines: hasFailures ? ["Failed trials change the exit code only with --min-pass."] : [] };
}
