import { previewOf } from "@coppice/protocol";
import * as z from "zod";
import type { AgentDefinition } from "../agents/find-agents.ts";
import { optional } from "../arguments.ts";
import { defineWorkspaceTool, type WorkspaceTool } from "../workspace-tool.ts";

/** Each description goes into every request, and those written for Claude Code hold pages of examples. */
const LONGEST_DESCRIPTION = 300;

export function delegateTool(agents: readonly AgentDefinition[]): WorkspaceTool {
  const menu = agents.map(({ name, description }) => `${name}: ${previewOf(description, LONGEST_DESCRIPTION)}`);
  return defineWorkspaceTool({
    name: "delegate",
    description:
      "Hand a task to a sub-agent in this workspace, and get only its answer. For wide searches and separate pieces of work, not for a step or two.",
    schema: z.strictObject({
      task: z.string().trim().min(1).describe("All that it needs to know, since it does not see this conversation."),
      agent: optional(z.string()).describe(menu.join("\n") || "Leave it out."),
      readOnly: optional(z.boolean()).describe("It changes nothing. Several such calls in one reply run at once."),
    }),
    readOnly: false,
    needsRun: true,
    runsBeside: ({ readOnly }) => readOnly === true,
    effects: () => ({ reason: "Starts a sub-agent, whose own calls are each permitted or not." }),
    async execute({ task, agent: name, readOnly = false }, { host, run, signal }) {
      if (!host || !run) throw new Error("A sub-agent can be started only in a run.");
      const agent = agents.find((each) => each.name === name);
      if (name && !agent) {
        const names = agents.map((each) => each.name).join(", ") || "none";
        throw new Error(`There is no agent "${previewOf(name)}". Leave it out, or name one of these: ${names}.`);
      }
      return host.delegate({ task, agent, readOnly }, run, signal);
    },
  });
}
