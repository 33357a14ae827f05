import { expandTyped, previewOf, textOf } from "@coppice/protocol";
import { escapeControls } from "../terminal.ts";
import type { Conversation } from "./conversation.ts";
import { treeLines } from "./tree-lines.ts";

interface Command {
  usage: string;
  does: string;
  run(conversation: Conversation, argument: string): Promise<void> | void;
}

async function tree(conversation: Conversation): Promise<void> {
  const [leaf] = (await conversation.lastStep()).entries;
  console.log(treeLines(await conversation.nodes(), leaf?.id ?? null).join("\n"));
}

async function branch(conversation: Conversation, name: string): Promise<void> {
  const nodes = await conversation.nodes();
  const node = nodes[Number(name) - 1] ?? nodes.find(({ id }) => id === name);
  if (!node) throw new Error(`Give /branch a number from 1 to ${nodes.length}. /tree shows them.`);
  const body = { sessionId: conversation.id, leafId: node.kind === "user" ? node.parentId : node.id };
  await conversation.connection.call("branch", { body, query: { session: "none" } });
  console.error(
    escapeControls(`Your next message ${node.kind === "user" ? "takes the place of" : "follows"}: ${node.preview}`),
  );

  const [entry] = (await conversation.lastStep(node.id)).entries;
  const text = entry?.type === "message" && entry.message.role === "user" ? textOf(entry.message) : "";
  // The draft is entered as if it were typed, so a line break in it would send it.
  if (!/\p{Cc}/u.test(text)) conversation.input.draft = text;
}

async function model(conversation: Conversation, name: string): Promise<void> {
  if (name) conversation.model = name;
  const inherited = conversation.sessionId ? (await conversation.lastStep()).settings.model : undefined;
  const defaults = await conversation.connection.call("info");
  console.error(`The model is ${previewOf(conversation.model ?? inherited ?? defaults.model)}.`);
}

function startNewSession(conversation: Conversation): void {
  conversation.sessionId = undefined;
  console.error("Your next message starts a new session.");
}

async function help(conversation: Conversation): Promise<void> {
  const commands = await conversation.commands();
  const own = commands.map(({ name, argumentHint = "", description, error }) => ({
    usage: `/${name} ${argumentHint}`,
    does: error ?? description,
  }));
  for (const { usage, does } of [...COMMANDS, ...own]) console.log(escapeControls(`${usage.padEnd(17)} ${does}`));
  console.log(`${"Ctrl-C".padEnd(18)}stop the run, or clear the line\n${"Ctrl-D".padEnd(18)}leave`);
}

const COMMANDS: Command[] = [
  { usage: "/tree", does: "show the session's tree", run: tree },
  { usage: "/branch <number>", does: "go on from that node; at a message of yours, ask it another way", run: branch },
  { usage: "/retry", does: "answer anew, or take an unfinished run on", run: (conversation) => conversation.retry() },
  { usage: "/new", does: "start a new session", run: startNewSession },
  { usage: "/model [name]", does: "show or change the model", run: model },
  { usage: "/help", does: "show this", run: help },
];

/** Carries out a command, or sends a message. A line that begins with a path, such as /etc/hosts, is a message. */
export async function handleLine(conversation: Conversation, line: string): Promise<void> {
  const [, name, argument = ""] = line.trimEnd().match(/^(\/[a-z]+)(?: +(.*))?$/) ?? [];
  const command = COMMANDS.find(({ usage }) => usage.split(" ")[0] === name);
  if (command) return command.run(conversation, argument);
  await conversation.send(async (commands) => {
    const prompt = await expandTyped(line, commands);
    if (name && prompt === undefined)
      throw new Error(`There is no command ${name}; /help lists them. To send it, put a space before it.`);
    return prompt ?? line;
  });
}
