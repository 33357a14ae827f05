import { ToolDefinition } from "@coppice/protocol";
import * as z from "zod";

export type ToTool =
  { type: "call"; id: number; args: Record<string, unknown>; workspace: string } | { type: "abort"; id: number };

export const FromTool = z.discriminatedUnion("type", [
  z.object({ type: z.literal("loaded"), definition: ToolDefinition }),
  z.object({ type: z.literal("crashed"), problem: z.string() }),
  z.object({ type: z.literal("output"), id: z.number(), delta: z.string() }),
  z.object({ type: z.literal("result"), id: z.number(), text: z.string(), isError: z.boolean() }),
]);
export type FromTool = z.infer<typeof FromTool>;
