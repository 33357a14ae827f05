import * as z from "zod";
import { ToolDefinition } from "./messages.ts";

export const OwnToolState = z.object({
  file: z.string().describe("Its name in the home's `tools/`."),
  state: z.enum(["starting", "ready", "failed"]),
  tool: z.string().optional().describe("The name of the tool that it adds."),
  error: z.string().optional(),
  log: z.string().describe("The end of what it has printed."),
});
export type OwnToolState = z.infer<typeof OwnToolState>;

export const ToolList = z.object({ tools: z.array(ToolDefinition), ownTools: z.array(OwnToolState) });
export type ToolList = z.infer<typeof ToolList>;
