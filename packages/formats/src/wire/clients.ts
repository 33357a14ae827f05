// What is particular to the agents that are known by their headers.
import type { IncomingHttpHeaders } from "node:http";
import type { Image, Text, ToolResultMessage, UserMessage } from "@coppice/protocol";
import { parseJson, senderLine, textOf } from "@coppice/protocol";
import * as z from "zod";
import { resultText, typedText } from "../claude-code/records.ts";
import { outcomeOf, typedContent } from "../codex/content.ts";
import { ENCRYPTED_SUMMARY } from "./responses.ts";

type Content = (Text | Image)[];

export interface Client {
  name?: string;
  /** What the user typed, without the notes that the client adds. */
  typed(content: UserMessage["content"]): Content;
  /** How a message is shown that holds nothing but such notes. */
  notes?(content: UserMessage["content"]): Content;
  outcome(result: ToolResultMessage): ToolResultMessage;
  /** What differs between two runs of one task, even if nothing was changed. */
  noise: RegExp[];
  /** Opens a last message that asks for something beside the work, such as a summary. */
  sideTask?: RegExp;
  /** Opens the summary that stands for a compacted conversation. Without it, the first new message is taken for that. */
  summary?: RegExp;
  /** What to send to keep the client waiting while a stream is held. */
  keepAlive: string;
}

export interface ClientHints {
  client: Client;
  /** The client's id for the whole conversation, with its sub-agents. */
  sessionId?: string;
  /** The same for one agent in it. */
  thread?: string;
  /** Present for a sub-agent. */
  parentThread?: string;
  isSideTask?: boolean;
}

function mapText(content: Content, clean: (text: string) => string): Content {
  return content.flatMap((block): Content => {
    const text = block.type === "text" ? clean(block.text) : undefined;
    return text === undefined ? [block] : text ? [{ type: "text", text }] : [];
  });
}

const ANY_CLIENT: Client = {
  typed: (content) => content,
  outcome: (result) => result,
  // pi puts these in its system prompt.
  noise: [/^Current (date|working directory)\b.*/gm],
  keepAlive: ": waiting\n\n",
};

const CLAUDE_CODE: Client = {
  ...ANY_CLIENT,
  name: "Claude Code",
  // `/compact` is sent only with the prompt after it, and the compaction stands for it.
  typed: (content) => mapText(content, (text) => typedText(text).replace(/^\/compact( .*)?$/s, "")),
  notes(content) {
    const [notification] = /<task-notification>.*/s.exec(textOf({ content })) ?? [];
    const text = notification?.replace(/\s*<\/system-reminder>\s*$/, "");
    return [senderLine("Claude Code"), ...(text ? [{ type: "text", text } as const] : content)];
  },
  outcome: (result) => ({ ...result, content: mapText(result.content, resultText) }),
  noise: [/\ba[0-9a-f]{16}\b/g, /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, /duration_ms\W{1,3}\d+/g],
  sideTask: /^(\[SUGGESTION MODE|CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary)/,
  summary: /^This session is being continued from a previous conversation/,
};

const CODEX: Client = {
  name: "Codex",
  typed(content) {
    const parts = (text: string): Content => typedContent({ type: "message", role: "user", content: [{ text }] });
    return content.flatMap((block) => (block.type === "text" ? parts(block.text) : block));
  },
  outcome(result) {
    const [first, ...rest] = result.content;
    return first?.type === "text" && !rest.length ? { ...result, ...outcomeOf(first.text) } : result;
  },
  noise: [/Wall time:? [\d.]+/g, /"(chunk_id|wall_time_seconds)":[^,}]+/g, /^Chunk ID: \w+/gm],
  summary: new RegExp(`^(Another language model started to solve|\\${ENCRYPTED_SUMMARY})`),
  // Claude Code treats a stream with only comments as dead, so it gets pings. The SDKs would fail on a ping event.
  keepAlive: 'event: ping\ndata: {"type":"ping"}\n\n',
};

const TurnMetadata = z.object({ request_kind: z.string() });
const LONGEST_ID = 200;

export function hintsOf(headers: IncomingHttpHeaders): ClientHints {
  const header = (name: string): string | undefined => headers[name]?.toString().slice(0, LONGEST_ID) || undefined;
  const claudeSession = header("x-claude-code-session-id");
  if (claudeSession) {
    const agent = header("x-claude-code-agent-id");
    // Only the real Claude Code is sure to mark its summaries.
    const client = header("user-agent")?.startsWith("claude-cli")
      ? CLAUDE_CODE
      : { ...CLAUDE_CODE, summary: undefined };
    const thread = agent ? `${claudeSession}/${agent}` : claudeSession;
    return { client, sessionId: claudeSession, thread, parentThread: agent && claudeSession };
  }
  const sessionId = header("session-id") ?? header("session_id");
  const metadata = headers["x-codex-turn-metadata"]?.toString();
  const kind = TurnMetadata.safeParse(parseJson(metadata ?? "")).data?.request_kind;
  return {
    client: metadata || header("originator")?.startsWith("codex") ? CODEX : ANY_CLIENT,
    sessionId,
    thread: header("thread-id") ?? sessionId,
    parentThread: header("x-codex-parent-thread-id"),
    isSideTask: kind !== undefined && kind !== "turn",
  };
}
