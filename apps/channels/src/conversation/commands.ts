const COMMANDS = ["new", "stop", "help"] as const;
export type Command = (typeof COMMANDS)[number];

export const HELP = `Write to me, and I answer as Coppice's agent. A message during my work steers it, and a file goes into the workspace.

/new starts a new session.
/stop stops my work.

Where / is taken, write !new and !stop.`;

/** Only a message that is nothing else. Telegram sends `/start` when a chat is first opened. */
export function commandOf(text: string): Command | undefined {
  const word = /^[/!](\w+)$/.exec(text.trim())?.[1]?.toLowerCase();
  return word === "start" ? "help" : COMMANDS.find((command) => command === word);
}
