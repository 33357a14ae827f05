import type { Client } from "@coppice/client";
import { type ApprovalRequest, counted, mainArgumentOf, type ReplayEvent } from "@coppice/protocol";
import { askInTerminal } from "./approver.ts";
import { Connection, EXIT_INTERRUPTED } from "./connection.ts";
import { escapeControls, hasTerminal } from "./terminal.ts";

const NO_TERMINAL: ApprovalRequest = {
  decision: "deny",
  reason: "There is no terminal to ask in. Change the session's permissions, or add a rule to coppice.json.",
};

function nameOf({ toolName, args }: Extract<ReplayEvent, { toolName: string }>): string {
  return `${toolName} ${mainArgumentOf({ arguments: args })}`.trim();
}

/** Resolves to the exit code. */
async function report(client: Client, id: string, ignore: string[] | undefined, signal: AbortSignal): Promise<number> {
  const tally = { same: 0, skipped: 0, differs: 0 };
  for await (const event of client.replay(id, { ignore }, signal)) {
    if (event.type === "error") throw new Error(event.message);
    if (event.type === "ask") {
      const body = hasTerminal() ? await askInTerminal(event, signal, "replay") : NO_TERMINAL;
      await client.call("answerReplay", { id: event.questionId, body });
    } else if (event.type !== "done") tally[event.type]++;
    if (event.type === "skipped") console.error(escapeControls(`Skipped ${nameOf(event)}: ${event.reason}.`));
    if (event.type === "differs")
      console.log(escapeControls(`The result of ${nameOf(event)} differs (entry ${event.entryId}):\n${event.diff}`));
  }
  signal.throwIfAborted();
  const { same, skipped, differs } = tally;
  console.log(`${counted(same, "call")} matched, ${skipped} skipped${differs ? ", then 1 differed" : ""}.`);
  return differs;
}

export async function replay(id: string, { ignore }: { ignore?: string[] }): Promise<void> {
  const connection = await Connection.open();
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  try {
    // A replay's calls may have effects outside the copy, so only finding the server is tried again.
    const client = await connection.use((client) => client.call("health", {}).then(() => client));
    process.exitCode = await report(client, id, ignore, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    process.exitCode = EXIT_INTERRUPTED;
  } finally {
    stop.abort();
    await connection.close();
  }
}
