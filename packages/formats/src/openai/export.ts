import {
  dataUrlOf,
  type Image,
  isUnfinished,
  messagesOf,
  type Text,
  type ToolCall,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import type { Exported, Exporter } from "../exporter.ts";

const NO_RESULT = "This call has no result: the run was stopped, or the user branched off before it.";

function partOf(block: Text | Image): object {
  if (block.type === "text") return block;
  return { type: "image_url", image_url: { url: dataUrlOf(block) } };
}

/** Each call has an id of its own and is followed by its one result, whatever the path holds. */
function* openAiMessages({ path, systemPrompt }: Exported): Generator<object> {
  if (systemPrompt) yield { role: "system", content: systemPrompt };
  const messages = messagesOf(path);
  const usedIds = new Set<string>();
  const identify = (call: ToolCall): { id: string; call: ToolCall } => {
    let { id } = call;
    for (let n = usedIds.size; !id || usedIds.has(id); n++) id = `call_${n}`;
    usedIds.add(id);
    return { id, call };
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === "user") {
      const hasImages = message.content.some(({ type }) => type === "image");
      yield { role: "user", content: hasImages ? message.content.map(partOf) : textOf(message) };
    }
    if (message.role !== "assistant" || isUnfinished(message)) continue;
    const content = textOf(message);
    const calls = toolCallsOf(message).map(identify);
    if (!calls.length) {
      if (content.trim()) yield { role: "assistant", content };
      continue;
    }
    yield {
      role: "assistant",
      content: content || null,
      tool_calls: calls.map(({ id, call }) => ({
        id,
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(call.arguments) },
      })),
    };
    const following = messages.slice(index + 1, index + 1 + calls.length);
    const end = following.findIndex(({ role }) => role !== "toolResult");
    const results = following.slice(0, end < 0 ? undefined : end).filter((next) => next.role === "toolResult");
    for (const { id, call } of calls) {
      const at = results.findIndex(({ toolCallId }) => toolCallId === call.id);
      const [result] = at < 0 ? [] : results.splice(at, 1);
      // The format has no place for an image in a tool's result.
      const parts = result?.content.map((block) => (block.type === "text" ? block.text : "[An image was left out.]"));
      yield { role: "tool", tool_call_id: id, content: parts?.join("\n") ?? NO_RESULT };
    }
  }
}

export const exporter: Exporter = {
  extension: "json",
  mediaType: "application/json",
  *write(session) {
    let separator = "";
    yield '{"messages": [';
    for (const message of openAiMessages(session)) {
      yield `${separator}\n  ${JSON.stringify(message)}`;
      separator = ",";
    }
    yield "\n]}\n";
  },
};
