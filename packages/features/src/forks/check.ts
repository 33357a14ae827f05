import type { Sandbox } from "@coppice/machine";
import { type CheckResult, type EventBody, messageOf } from "@coppice/protocol";

const TIMEOUT_SECONDS = 600;
/** The same exit codes that `timeout` and the shell use. */
const EXIT_CODES = { timed_out: 124, cancelled: 130, lost: 137, notStarted: 126 };

interface Check {
  command: string;
  sandbox: Sandbox;
  redact(text: string): Promise<string>;
  signal: AbortSignal;
}

async function runCheck({ command, sandbox, redact, signal }: Check): Promise<CheckResult> {
  try {
    const {
      status,
      exitCode = 1,
      output,
    } = await sandbox.run({ text: command, timeoutSeconds: TIMEOUT_SECONDS, signal });
    if (status === "exited") return { exitCode, output: await redact(output) };
    return {
      exitCode: EXIT_CODES[status],
      output: `${await redact(output)}\n[The check did not finish: ${status.replace("_", " ")}.]`,
    };
  } catch (error) {
    return { exitCode: EXIT_CODES.notStarted, output: `[The check could not be started: ${messageOf(error)}]` };
  }
}

export async function* checking(check: Check): AsyncGenerator<EventBody> {
  yield { type: "phase", phase: "validating" };
  yield { type: "check", ...(await runCheck(check)) };
}
