export const COMMANDS = { new: "Start a new session", stop: "Stop the agent's work", help: "Show the commands" };
export type Command = keyof typeof COMMANDS;

export const HELP = `Write to me, and I answer as Coppice's agent. A message during my work steers it, and a file goes into the workspace.

/new starts a new session.
/stop stops my work.

Where / is taken, write !new and !stop.`;

/** Only a message that is nothing else. Telegram sends `/start` when a chat is first opened. */
export function commandOf(text: string): Command | undefined {
  const word = /^[/!](\w+)$/.exec(text.trim())?.[1]?.toLowerCase();
  return word === "start" ? "help" : (Object.keys(COMMANDS) as Command[]).find((command) => command === word);
}
