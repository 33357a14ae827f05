import { type Finding, quoted } from "@coppice/protocol";
import { findingAt } from "./setbacks.ts";
import type { Trace } from "./trace.ts";

export function hiddenFailures({ setbacks }: Trace): Finding[] {
  return setbacks.flatMap((setback) => {
    const { result, evidence, title, command } = setback.step;
    if (result.isError || !evidence) return [];
    const advice = command?.hidesExitCode
      ? "A pipe or a later command hides the exit code: have it run alone, or after set -o pipefail."
      : "Have the tool report this as an error, or tell the model to check each output.";
    return findingAt(setback, "hidden_failure", `${title} reported success, but gave ${quoted(evidence)}.`, advice);
  });
}
