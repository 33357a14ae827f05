import { type AgentMessage, type SessionEntry, senderOf, textOf } from "@coppice/protocol";
import { argumentsOf, ENDINGS, type Exporter, noteOf, troubleOf, UNTITLED } from "../exporter.ts";
import { fenced, inertMarkdown, inline } from "./inert-markdown.ts";

function blockOf(block: AgentMessage["content"][number]): string {
  switch (block.type) {
    case "text":
      return inertMarkdown(block.text);
    case "thinking":
      return block.thinking.trim() && `**Reasoning**\n\n${fenced(block.thinking, "text")}`;
    case "image":
      return `*An image (${inline(block.mimeType)}) was left out.*`;
    case "toolCall":
      return `**Call:** ${inline(block.name)}\n\n${fenced(argumentsOf(block), "json")}`;
  }
}

function paragraphsOf(entry: SessionEntry): string[] {
  if (entry.type !== "message") {
    const { heading, text } = noteOf(entry);
    return [`## ${heading}`, inertMarkdown(text)];
  }
  const { message } = entry;
  const edited = entry.editedFrom ? " (edited)" : "";
  if (message.role === "toolResult") {
    const trouble = troubleOf(message);
    return [
      `**Result:** ${inline(message.toolName)}${trouble && ` (${trouble})`}${edited}`,
      fenced(textOf(message), "text"),
      ...message.content.filter(({ type }) => type === "image").map(blockOf),
    ];
  }
  if (message.role === "user") {
    const { sender, content } = senderOf(message);
    return [
      `## ${sender ? `From ${sender}` : "User"}${edited}`,
      ...content.map(blockOf),
      ...(message.uploads ?? []).map(({ path }) => `**Uploaded:** ${inline(path)}`),
      ...(message.memories ?? []).map(({ text }) => `**Recalled:** ${inline(text)}`),
    ];
  }
  const ending = ENDINGS[message.stopReason];
  return [
    `## Assistant${message.model && ` · ${inline(message.model)}`}${edited}`,
    ...message.content.map(blockOf),
    ending ? `*${ending}*` : "",
  ];
}

export const exporter: Exporter = {
  extension: "md",
  mediaType: "text/markdown",
  *write({ title, path, labels }) {
    yield `# ${inline(title || UNTITLED)}\n`;
    for (const entry of path) {
      const label = labels.get(entry.id);
      const paragraphs = [...paragraphsOf(entry), label && `**Label:** ${inline(label)}`];
      yield `\n${paragraphs.filter(Boolean).join("\n\n")}\n`;
    }
  },
};
