// A separate entry point: what the recorder needs to read other agents' replies, and to answer them as the demo model.
import type { AssistantMessage, Draft, WireProtocol } from "@coppice/protocol";
import { textOf } from "@coppice/protocol";
import { MessageDecoder } from "./anthropic/decode.ts";
import { ChatDecoder } from "./chat-completions/decode.ts";
import { keptFor, reasoningFields } from "./chat-completions/reasoning.ts";
import { Replays } from "./replays.ts";
import { ResponseDecoder } from "./responses/decode.ts";
import type { Decoder } from "./wire-model.ts";

export { demoBlocks } from "./demo/model.ts";
export { Failure } from "./failure.ts";
export { dispatcherFor, type NetworkOptions } from "./network.ts";

export interface WireDecoder {
  decoder: Decoder;
  /** Once it has finished: the reply in the protocol's own terms. `message` is what the draft of its deltas became. */
  wireOf(message: AssistantMessage, draft: Draft): { id?: string; items: Record<string, unknown>[] };
}

function chatMessageOf(message: AssistantMessage, draft: Draft, isLegacy: boolean): Record<string, unknown> {
  const [content, kept] = [textOf(message), keptFor("", message)];
  // The arguments as they were written, since parsing rounds long numbers.
  const written = draft.filter(({ kind }) => kind === "toolCall");
  const calls = written.map(({ toolCallId: id = "", toolName: name = "", text }, place) => ({
    id,
    type: "function",
    function: { name, arguments: text || "{}" },
    ...(kept.signatures?.[place] && { extra_content: { google: { thought_signature: kept.signatures[place] } } }),
  }));
  return {
    role: "assistant",
    content: content || (calls.length ? null : ""),
    ...reasoningFields(message, content, kept),
    ...(calls[0] && (isLegacy ? { function_call: calls[0].function } : { tool_calls: calls })),
  };
}

export function createWireDecoder(protocol: WireProtocol): WireDecoder {
  if (protocol === "chat-completions") {
    const decoder = new ChatDecoder("");
    return { decoder, wireOf: (message, draft) => ({ items: [chatMessageOf(message, draft, decoder.hasLegacyCall)] }) };
  }
  const replays = new Replays("", []);
  const decoder = protocol === "anthropic" ? new MessageDecoder("", replays) : new ResponseDecoder(undefined, replays);
  return { decoder, wireOf: () => ({ id: decoder.id, items: decoder.items }) };
}
