import { type AgentMessage, toolCallsOf } from "@coppice/protocol";
import * as z from "zod";

/** A tool call as it is being typed. */
export const CallDraft = z.object({ id: z.string(), name: z.string(), json: z.string() });
export type CallDraft = z.infer<typeof CallDraft>;

export function callDraftsOf(message: AgentMessage): CallDraft[] {
  return toolCallsOf(message).map(({ id, name, arguments: args, rawArguments }) => ({
    id,
    name,
    json: rawArguments ?? JSON.stringify(args, null, 2),
  }));
}
