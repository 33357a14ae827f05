// An entry of its own: what the recorder needs to read other agents' replies, and to answer them as the demo model.
import type { AssistantMessage, WireProtocol } from "@coppice/protocol";
import { textOf, toolCallsOf } from "@coppice/protocol";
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
  /** Once it has finished: the reply in the protocol's own terms. `message` is what its deltas added up to. */
  wireOf(message: AssistantMessage): { id?: string; items: Record<string, unknown>[] };
}

function chatMessageOf(message: AssistantMessage): Record<string, unknown> {
  const [content, kept] = [textOf(message), keptFor("", message)];
  const calls = toolCallsOf(message).map(({ id, name, arguments: args, rawArguments }, place) => ({
    id,
    type: "function",
    function: { name, arguments: rawArguments ?? JSON.stringify(args) },
    ...(kept.signatures?.[place] && { extra_content: { google: { thought_signature: kept.signatures[place] } } }),
  }));
  return {
    role: "assistant",
    content: content || (calls.length ? null : ""),
    ...reasoningFields(message, content, kept),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

export function createWireDecoder(protocol: WireProtocol): WireDecoder {
  if (protocol === "chat-completions")
    return { decoder: new ChatDecoder(""), wireOf: (message) => ({ items: [chatMessageOf(message)] }) };
  const replays = new Replays("", []);
  const decoder = protocol === "anthropic" ? new MessageDecoder("", replays) : new ResponseDecoder(undefined, replays);
  return { decoder, wireOf: () => ({ id: decoder.id, items: decoder.items }) };
}
