import * as z from "zod";
import { AnswerRequest } from "../permissions.ts";
import { PastedImage } from "../requests.ts";
import type { Route } from "./route.ts";

// Clients send many fields that Coppice has no use for, so these objects are open, unlike those of other routes.

const Part = z.discriminatedUnion(
  "type",
  [
    z.looseObject({ type: z.literal("text"), text: z.string() }),
    z.looseObject({
      type: z.literal("image"),
      source: z.looseObject({
        type: z.literal("data", "must be data: Coppice fetches no image"),
        value: PastedImage.shape.data,
        mimeType: PastedImage.shape.mimeType,
      }),
    }),
  ],
  "must be text or image",
);
export const AguiContent = z.union([z.string(), z.array(Part)], "must be text, or parts of text and of images as data");
export type AguiContent = z.infer<typeof AguiContent>;

const id = z.string().min(1);
const Call = z.looseObject({ id, function: z.looseObject({ name: z.string(), arguments: z.string() }) });

export const AguiMessage = z.discriminatedUnion("role", [
  z.looseObject({ id, role: z.literal("user"), content: AguiContent }),
  z.looseObject({
    id,
    role: z.literal("assistant"),
    content: z.string().nullish(),
    toolCalls: z.array(Call).nullish(),
  }),
  z.looseObject({ id, role: z.literal("tool"), content: AguiContent, toolCallId: id, error: z.string().nullish() }),
  z.looseObject({ id, role: z.enum(["system", "developer", "reasoning", "activity"]) }),
]);
export type AguiMessage = z.infer<typeof AguiMessage>;

/** Strict, so that an answer which Coppice does not understand never allows a call. */
export const AguiApproval = z.strictObject({
  approved: z.boolean(),
  reason: z.string().max(10_000).optional().describe("The model hears it with a denial."),
  remember: z.boolean().optional().describe("Allows such calls for the rest of the thread."),
});

export const AguiResume = z.discriminatedUnion("status", [
  z.object({
    interruptId: id,
    status: z.literal("resolved"),
    payload: z.union([AguiApproval, AnswerRequest], "must be {approved} or {text}").optional(),
  }),
  z.object({ interruptId: id, status: z.literal("cancelled") }),
]);
export type AguiResume = z.infer<typeof AguiResume>;

export const AguiRequest = z.looseObject({
  threadId: id.max(190),
  runId: id,
  messages: z.array(AguiMessage),
  resume: z.array(AguiResume).nullish(),
});
export type AguiRequest = z.infer<typeof AguiRequest>;

export const AguiEvent = z.looseObject({ type: z.string() });
export type AguiEvent = z.infer<typeof AguiEvent>;

export const aguiRoutes = {
  agui: {
    method: "POST",
    path: "/api/agui",
    access: "user",
    summary: "Runs a thread's new message, or resumes it after an interrupt, and streams AG-UI events.",
    body: AguiRequest,
    response: AguiEvent,
    streams: true,
  },
} as const satisfies Record<string, Route>;
