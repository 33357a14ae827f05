import type { AgentMessage, Failure, Grade, Usage } from "@coppice/protocol";
import { STATUS_BY_CODE, toolCallsOf } from "@coppice/protocol";
import type { RunState, TrialRun } from "@coppice/session";

/** Hitting a limit or looping fails the trial. Any other failure, or an unknown price, says nothing about the agent. */
export function gradeOfFailure({ code, message }: Failure, { cost }: Usage): Grade {
  const isError = code in STATUS_BY_CODE || (code === "max_cost" && cost === undefined);
  return { passed: false, reason: message, ...(isError && { isError }) };
}

/**
 * A sub-agent's provider failure counts even if the trial recovered. Excluding only the trials that did not recover
 * would inflate the pass rate.
 */
export function failureOfSubagent(runs: readonly RunState[]): Failure | undefined {
  const error = runs.find(({ end }) => end?.error?.code === "provider_error")?.end?.error;
  return error && { ...error, message: `A sub-agent's provider failed. ${error.message}` };
}

/** An external agent that fails because its provider did has not failed the case. */
export function failureOfCommand({ output }: TrialRun, main: RunState | undefined): Failure | undefined {
  const error = main?.end?.error;
  if (!output || error?.code === "provider_error") return output && error;
  if (!output.exitCode) return undefined;
  const exited = `The command exited with ${output.exitCode}`;
  const problem = output.problem ? `\n${output.problem}` : "";
  return main
    ? { code: "agent_exited", message: `${exited}.${problem}` }
    : { code: "internal", message: `${exited} before it made any request.${problem}` };
}

/** Why a recorded agent's request, sent again, may fail a grader that its whole run would pass. */
export function noteOnOpenCall(reply: AgentMessage | undefined): string {
  const [call] = reply ? toolCallsOf(reply) : [];
  return call ? ` The trial is one request of a recorded agent, and ended at its call of ${call.name}.` : "";
}
