import { describeProblems, expandTyped, RunRequest, type RunStreamEvent } from "@coppice/protocol";
import { Approver } from "./approver.ts";
import { Connection, EXIT_INTERRUPTED } from "./connection.ts";
import { follow } from "./follow.ts";
import { readPipedInput } from "./piped-input.ts";
import { Progress, warnOfToolProblems } from "./progress.ts";
import { namedSession, type SessionOptions, settingsOf, startRun } from "./start-run.ts";
import { jsonLine } from "./terminal.ts";

interface RunOptions extends SessionOptions {
  json?: boolean;
  stdin?: boolean;
}

const EXIT_CODES = { completed: 0, rejected: 1, unjudged: 2 };

/** The first Ctrl-C stops the run and waits for its end. A second one, or SIGTERM, leaves at once. */
function handleSignals(connection: Connection, runId: string): void {
  const leave = (): Promise<void> => connection.exitNow();
  process.on("SIGTERM", leave);
  process.once("SIGINT", () => {
    process.exitCode = EXIT_INTERRUPTED;
    process.on("SIGINT", leave);
    connection.call("cancelRun", { id: runId }).catch(leave);
  });
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export async function run(given: string | undefined, options: RunOptions): Promise<void> {
  const { json, stdin } = options;
  const piped = await readPipedInput({ mayGiveUp: given !== undefined && !stdin });
  if (given === undefined && !piped)
    throw new Error('There is nothing to ask. Give a text, as in coppice run "what is here?", or pipe one in.');
  const text = joined(given, piped);
  const { data: request, error } = RunRequest.safeParse({ text, ...settingsOf(options) });
  if (error) throw new Error(describeProblems(error));

  await Connection.with(async (connection) => {
    const sessionId = await namedSession(connection, options);
    await connection.use(warnOfToolProblems);
    const started = await startRun(connection, options, { ...request, sessionId }, async (commands) =>
      joined((await expandTyped(given ?? "", commands)) ?? given, piped),
    );
    handleSignals(connection, started.runId);
    if (!json) console.error(`session ${started.sessionId}`);

    const progress = new Progress();
    const show = (event: RunStreamEvent): void => {
      if (json) console.log(jsonLine(event));
      if (!json || event.type === "error") progress.show(event);
    };
    process.exitCode = 1;
    const approver = new Approver(connection);
    const ending = await follow(connection, started.runId, { approver, show, withSession: json });
    if (ending !== "unfinished") process.exitCode = EXIT_CODES[ending];
  });
}
