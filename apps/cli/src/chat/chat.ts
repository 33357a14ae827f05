import { previewOf, treeNodeOf } from "@coppice/protocol";
import { Connection } from "../connection.ts";
import { warnOfToolProblems } from "../progress.ts";
import { describePlace, namedSession, placeOf, type SessionOptions } from "../start-run.ts";
import { hasTerminal, printError, styled } from "../terminal.ts";
import { handleLine } from "./commands.ts";
import { Conversation } from "./conversation.ts";
import { ChatInput } from "./input.ts";

async function greet(conversation: Conversation, options: SessionOptions): Promise<void> {
  const { connection } = conversation;
  const lines: string[] = [];
  const id = await namedSession(connection, options);
  if (id) {
    const { title, folder, machine } = await connection.call("sessionOverview", { id });
    conversation.sessionId = id;
    const { entries } = await conversation.lastStep();
    lines.push(
      `"${previewOf(title)}", in ${folder}${machine ? ` on ${machine.name}` : ""}`,
      ...entries.map((entry) => `… ${treeNodeOf(entry).preview}`),
    );
  } else {
    lines.push(`A new session, in ${describePlace(await placeOf(connection, options))}`);
  }
  await connection.use(warnOfToolProblems);
  if (!hasTerminal()) return;
  console.error(
    styled("dim", [...lines, "/help lists the commands. Ctrl-C stops a run, and Ctrl-D leaves."].join("\n")),
  );
  await handleLine(conversation, "/model");
}

async function converse(conversation: Conversation): Promise<void> {
  for (;;) {
    const line = await conversation.input.message(styled("bold", "> "));
    if (line === undefined) return;
    if (!line.trim()) continue;
    await handleLine(conversation, line).catch((error: unknown) => {
      printError(error);
      process.exitCode = 1;
    });
    if (hasTerminal()) console.error();
  }
}

export async function chat(options: SessionOptions): Promise<void> {
  const connection = await Connection.open();
  const input = new ChatInput(() => {
    const hadText = input.discard();
    if (conversation.stop() || hadText) return;
    console.error(styled("dim", "\nCtrl-D leaves."));
    input.showPrompt();
  });
  const conversation = new Conversation(connection, input, options);
  for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => connection.exitNow());
  // Ctrl-C is a signal only when the lines come from a pipe, or have ended.
  process.on("SIGINT", () => conversation.stop() || connection.exitNow());
  try {
    await greet(conversation, options);
    await converse(conversation);
    // A person has seen each failure already. A script has only the exit code.
    if (hasTerminal()) process.exitCode = 0;
    if (conversation.sessionId) console.error(`\nTo go on: coppice chat --session ${conversation.sessionId}`);
  } finally {
    input.close();
    await connection.close();
  }
}
