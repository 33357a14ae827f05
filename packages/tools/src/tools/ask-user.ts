import * as z from "zod";
import { optional } from "../arguments.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

const GO_ON = "Go on with the safest reading, and say in your answer what you assumed.";

export const askUser = defineWorkspaceTool({
  name: "ask_user",
  description:
    "Ask the user a question, and wait for the answer. Only for a choice that is theirs and that you cannot look up.",
  schema: z.strictObject({
    question: z.string().trim().min(1).max(2000),
    options: optional(z.array(z.string().trim().min(1).max(200)).max(10)).describe("They may still answer freely."),
  }),
  readOnly: true,
  needsRun: true,
  // One question at a time, so that a typed answer can mean only one.
  runsBeside: () => false,
  effects: () => ({}),
  async execute({ question, options }, { host, run, signal }) {
    if (!host?.waitForAnswer || !run) throw new Error(`This run has no one to ask. ${GO_ON}`);
    const { toolCallId } = run;
    const choices = options?.length ? { options: [...new Set(options)] } : {};
    const [text] = await Promise.all([
      host.waitForAnswer(toolCallId, signal),
      run.emit({ type: "question", toolCallId, question, ...choices }),
    ]);
    await run.emit({ type: "answered", toolCallId, text });
    if (text === null) throw new Error(`No answer will come. ${GO_ON}`);
    return text;
  },
});
