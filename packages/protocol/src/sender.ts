import type { Text, UserMessage } from "./messages.ts";

const SENDERS = ["the main agent", "Claude Code"] as const;
type Sender = (typeof SENDERS)[number];

/** Opens an imported prompt that no person wrote. It is text, so that a model that goes on from there is told too. */
export function senderLine(sender: Sender): Text {
  return { type: "text", text: `[From ${sender}]\n` };
}

/** Who wrote a prompt, if not the user, and the prompt without the line that says so. */
export function senderOf(message: UserMessage): { sender?: Sender; content: UserMessage["content"] } {
  const [first, ...rest] = message.content;
  const sender = SENDERS.find((each) => rest.length && first?.type === "text" && first.text === senderLine(each).text);
  return { sender, content: sender ? rest : message.content };
}
