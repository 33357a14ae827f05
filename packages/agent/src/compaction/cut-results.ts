import type { AgentMessage } from "@coppice/protocol";
import type { ModelRequest } from "../model.ts";
import { MAX_RESULT_BYTES } from "../tool.ts";
import { capResult } from "../tool-outcome.ts";
import type { Gauge } from "./gauge.ts";

const FEWEST_BYTES = 400;

/**
 * The last resort where one turn's results overflow the window together: the longest are cut, in the request alone,
 * until it takes `tokens` or they can get no shorter. Each says what was cut.
 */
export function withResultsCut(request: ModelRequest, gauge: Gauge, tokens: number): ModelRequest {
  let cut = request;
  for (let bytes = MAX_RESULT_BYTES; bytes >= FEWEST_BYTES && gauge.request(cut) > tokens; bytes *= 0.7) {
    const shorten = (message: AgentMessage): AgentMessage =>
      message.role === "toolResult" ? { ...message, content: capResult(message, bytes).content } : message;
    cut = { ...request, messages: request.messages.map(shorten) };
  }
  return cut;
}
