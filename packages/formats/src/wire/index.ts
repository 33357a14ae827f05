// A separate entry point, which loads with the first recording.
import type { WireProtocol } from "@coppice/protocol";
import { anthropic } from "./anthropic.ts";
import { chatCompletions } from "./chat-completions.ts";
import { responses } from "./responses.ts";
import type { WireFormat } from "./wire-format.ts";

export { chatMessageIn } from "./chat-completions.ts";
export { type Client, type ClientHints, hintsOf } from "./clients.ts";
export { type KeptReply, keepReply, keptReplyOf, referenceIdsOf } from "./kept-reply.ts";
export type { AgentRequest, Json, Piece, WireEvent, WireFormat, WireTool } from "./wire-format.ts";
export { replyOf } from "./wire-format.ts";

export const WIRE_FORMATS: Record<WireProtocol, WireFormat> = {
  "chat-completions": chatCompletions,
  responses,
  anthropic,
};

const PROTOCOLS = new Map<string | undefined, WireProtocol>([
  ["chat/completions", "chat-completions"],
  ["responses", "responses"],
  ["messages", "anthropic"],
]);

/** By the path of a request. Undefined for any other endpoint than the three that hold a conversation. */
export function protocolAt(path: string): WireProtocol | undefined {
  const [, ending] = /(?:^|\/)(chat\/completions|responses|messages)\/?$/.exec(path.replace(/[?#].*/s, "")) ?? [];
  return PROTOCOLS.get(ending);
}
