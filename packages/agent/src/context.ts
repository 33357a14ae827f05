import type {
  AgentMessage,
  AssistantMessage,
  SessionEntry,
  ToolCall,
  ToolResultMessage,
  UserMessage,
} from "@coppice/protocol";
import { splitAtCompaction } from "./compaction/split.ts";
import { messageFor, note } from "./entry-messages.ts";
import { refusal, resultMessage } from "./tool-outcome.ts";
import { withUploadNote } from "./upload-note.ts";

const CONTINUE: UserMessage = { role: "user", content: [{ type: "text", text: "Continue." }] };

const NO_LONGER_PENDING: AssistantMessage = {
  role: "assistant",
  content: [
    {
      type: "text",
      text: "[The request above was left unfinished: it was stopped, it failed, or the user branched away from it. It is no longer pending, so I take it up again only if asked.]",
    },
  ],
  model: "",
  stopReason: "stop",
};

const NOTED: AssistantMessage = { ...NO_LONGER_PENDING, content: [{ type: "text", text: "Noted." }] };

const NO_RESULT = refusal(
  "cancelled",
  "This call has no result here: the run was stopped, or the user branched off before it. It may or may not have run.",
);

/** A user message, or an assistant message with whichever results of its calls are on the path. */
type Exchange = UserMessage | { reply: AssistantMessage; results: ToolResultMessage[] };

function exchangesOf(entries: readonly SessionEntry[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const entry of entries) {
    const message = messageFor(entry);
    if (!message) continue;
    const last = exchanges.at(-1);
    if (message.role === "user") exchanges.push(message);
    else if (message.role === "assistant") exchanges.push({ reply: message, results: [] });
    else if (last && "reply" in last) last.results.push(message);
    // Without a reply, the summary would pass for a request that was left unanswered.
    if (entry.type === "branch_summary") exchanges.push({ reply: NOTED, results: [] });
  }
  return exchanges;
}

/** The reply and exactly one result for each of its calls, under ids that no earlier call has. */
function pairCalls(reply: AssistantMessage, results: ToolResultMessage[], usedIds: Set<string>): AgentMessage[] {
  const paired: ToolResultMessage[] = [];
  const pair = (call: ToolCall): ToolCall => {
    let id = call.id;
    for (let n = usedIds.size; !id || usedIds.has(id); n++) id = `call_${n}`;
    usedIds.add(id);
    const at = results.findIndex(({ toolCallId }) => toolCallId === call.id);
    const [result = resultMessage(call, NO_RESULT)] = at < 0 ? [] : results.splice(at, 1);
    paired.push({ ...result, toolCallId: id });
    return id === call.id ? call : { ...call, id };
  };
  const content = reply.content
    .filter((block) => block.type !== "text" || block.text.trim())
    .map((block) => (block.type === "toolCall" ? pair(block) : block));
  const isUnchanged =
    content.length === reply.content.length && content.every((block, index) => block === reply.content[index]);
  return content.some((block) => block.type !== "thinking")
    ? [isUnchanged ? reply : { ...reply, content }, ...paired]
    : [];
}

/**
 * Turns any path of any tree into messages that every provider accepts: they begin with the user's and never end
 * with the assistant's, each call is followed by its result, and no assistant message is empty or unfinished.
 */
export function buildContext(path: readonly SessionEntry[]): AgentMessage[] {
  const context: AgentMessage[] = [];
  const usedIds = new Set<string>();
  const awaitsAssistant = (): boolean => (context.at(-1)?.role ?? "assistant") !== "assistant";
  const { summary, pinned, kept } = splitAtCompaction(path);
  for (const exchange of exchangesOf([...pinned, ...kept])) {
    if ("reply" in exchange) {
      const messages = pairCalls(exchange.reply, exchange.results, usedIds);
      if (messages.length && !awaitsAssistant()) context.push(CONTINUE);
      context.push(...messages);
    } else {
      if (awaitsAssistant() && !exchange.steering) context.push(NO_LONGER_PENDING);
      context.push(withUploadNote(exchange));
    }
  }
  if (!awaitsAssistant()) context.push(CONTINUE);
  if (summary === undefined) return context;
  return [
    note(
      summary
        ? `[Summary] The start of this conversation, in short:\n${summary}`
        : "[Summary] The start of this conversation was left out, to make room.",
    ),
    ...context,
  ];
}
