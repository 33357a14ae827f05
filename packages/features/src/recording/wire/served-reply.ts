import type { AgentRequest, Json, WireEvent } from "@coppice/formats/wire";
import { keptReplyOf, WIRE_FORMATS } from "@coppice/formats/wire";
import type { AssistantMessage, WireProtocol } from "@coppice/protocol";
import { OWN_ID_MARK } from "../threading/conversation-tree.ts";

const ID_PREFIXES: Record<WireProtocol, string> = {
  "chat-completions": "chatcmpl",
  responses: "resp",
  anthropic: "msg",
};

export interface ServedReply {
  contentType: string;
  pieces: string[];
}

function frameOf({ event, data }: WireEvent): string {
  return `${event ? `event: ${event}\n` : ""}data: ${data}\n\n`;
}

/** A message as the reply to a request, streamed if that asked for it. A recorded one goes out as it came in. */
export function servedReplyOf(
  protocol: WireProtocol,
  { tools, isStreamed }: AgentRequest,
  message: AssistantMessage,
  entryId: string,
): ServedReply {
  const format = WIRE_FORMATS[protocol];
  const ownId = OWN_ID_MARK.slice(1) + entryId;
  const kept = keptReplyOf(protocol, message);
  const items = kept?.items ?? format.replyItemsOf(message, tools, ownId);
  const body: Json = format.bodyOf({ id: kept?.id ?? `${ID_PREFIXES[protocol]}_${ownId}`, items }, message);
  if (!isStreamed) return { contentType: "application/json", pieces: [JSON.stringify(body)] };
  return { contentType: "text/event-stream", pieces: format.eventsOf(body).map(frameOf) };
}

/** In the shape that the clients of all three protocols read. */
export function errorBodyOf(code: string, message: string): string {
  return JSON.stringify({ type: "error", error: { type: code, code, message } });
}
