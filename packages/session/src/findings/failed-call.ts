import { type Finding, previewOf } from "@coppice/protocol";
import { findingAt } from "./setbacks.ts";
import type { Step } from "./step.ts";
import type { Trace } from "./trace.ts";

const COMPLAINT = /error\b|exception\b|\bfail(?:s|ed)?\b|\bfatal\b|\bnot ok\b|✖/i;

/** A command's output opens with banners and with what went well, so it is quoted from its first complaint. */
export function causeOf({ command, text, action, evidence }: Step): string {
  const complaint = action === "check" && evidence ? text.indexOf(evidence) : command ? text.search(COMPLAINT) : -1;
  return (
    previewOf(text.slice(complaint < 0 ? 0 : text.lastIndexOf("\n", complaint) + 1), 200) || "an error with no text"
  );
}

/** `bad_arguments`, `tool_blocked` and `tool_failed`. The error itself says what to try. */
export function failedCalls({ setbacks }: Trace): Finding[] {
  return setbacks.flatMap((setback) => {
    const { isError, failure } = setback.step.result;
    const kind = failure === "bad_arguments" ? failure : failure === "blocked" ? "tool_blocked" : "tool_failed";
    return isError ? findingAt(setback, kind, `${setback.step.title}: ${causeOf(setback.step)}`) : [];
  });
}
