import * as z from "zod";
import { ApprovalRequest, Question } from "../permissions.ts";
import { IgnorePatterns } from "../recordings.ts";
import { Failure } from "../runs.ts";
import { Ok, OWN_SESSION, type Route } from "./route.ts";

const call = {
  entryId: z.string().describe("The model's message that made the call."),
  toolCallId: z.string(),
  toolName: z.string(),
  args: z.record(z.string(), z.unknown()),
};

export const ReplayEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("same"), ...call }),
  z.object({ type: z.literal("skipped"), ...call, reason: z.string() }),
  z.object({ type: z.literal("ask"), ...call, questionId: z.string(), reason: z.string(), question: Question }),
  z.object({ type: z.literal("differs"), ...call, diff: z.string() }),
  z.object({ type: z.literal("error"), ...Failure.shape }),
  z.object({ type: z.literal("done") }),
]);
export type ReplayEvent = z.infer<typeof ReplayEvent>;

export const ReplayRequest = z.strictObject({
  ignore: IgnorePatterns.optional(),
});
export type ReplayRequest = z.infer<typeof ReplayRequest>;

export const replayRoutes = {
  replaySession: {
    method: "POST",
    path: "/api/sessions/:id/replay",
    access: OWN_SESSION,
    summary:
      "Runs the current path's tool calls again in a copy, up to the first result that differs. Hanging up stops it.",
    body: ReplayRequest,
    streams: true,
    response: ReplayEvent,
  },
  answerReplay: {
    method: "POST",
    path: "/api/replay-questions/:id",
    access: "user",
    summary: "Answers a replay's `ask`. What is remembered holds for that replay alone.",
    body: ApprovalRequest,
    response: Ok,
  },
} as const satisfies Record<string, Route>;
