import type { Tool } from "@coppice/agent";
import { previewOf, type ToolDefinition } from "@coppice/protocol";
import * as z from "zod";
import { MCP_PREFIX } from "../mcp/tool-names.ts";
import { defineWorkspaceTool, type WorkspaceTool } from "../workspace-tool.ts";

const FIND_TOOLS = "find_tools";
/** Beyond this, their definitions crowd the window, and models choose among them badly. */
const MOST_OFFERED = 40;
const MOST_FOUND = 6;

function ofServers<Each extends Pick<ToolDefinition, "name">>(tools: readonly Each[]): Each[] {
  return tools.filter(({ name }) => name.startsWith(MCP_PREFIX));
}

async function bestFor(query: string, tools: readonly Tool[]): Promise<Tool[]> {
  const named = tools.filter(({ name }) => query.split(/[\s,]+/).includes(name));
  if (named.length) return named;
  const index = new (await import("../text-index.ts")).TextIndex();
  for (const { name, description } of tools) {
    // The name is indexed twice, so that its words rank above those of the description.
    const words = name.slice(MCP_PREFIX.length);
    index.set(name, `${words} ${words} ${description}`);
  }
  return index.search(query, MOST_FOUND).flatMap(({ id }) => tools.find(({ name }) => name === id) ?? []);
}

/** Nothing, while the servers have few enough tools to offer them all. */
export function findToolsTool(servers: readonly { name: string; tools: readonly unknown[] }[]): WorkspaceTool[] {
  const having = servers.filter(({ tools }) => tools.length);
  if (having.flatMap(({ tools }) => tools).length <= MOST_OFFERED) return [];
  const tool = defineWorkspaceTool({
    name: FIND_TOOLS,
    description: `Search the many tools of these MCP servers: ${having.map(({ name }) => name).join(", ")}. Those found are then offered to you.`,
    schema: z.strictObject({ query: z.string().trim().min(1).max(1000).describe("Keywords for what the tool does.") }),
    readOnly: true,
    needsRun: true,
    effects: () => ({}),
    async execute({ query }, { run }) {
      if (!run) throw new Error("Tools are found only in a run. The list of tools shows them all.");
      const found = await bestFor(query, ofServers(run.tools));
      if (!found.length) return "No tool matches. Try other keywords, in English, or a server's name.";
      const lines = found.map(({ name, description }) => `- ${name}: ${previewOf(description)}`);
      const text = `You can call these from your next reply on:\n${lines.join("\n")}`;
      return { content: [{ type: "text", text }], details: { foundTools: found.map(({ name }) => name) } };
    },
  });
  return [tool];
}

/** If too many MCP tools are on, they are deferred and `find_tools` is offered instead. Otherwise it is left out. */
export function deferringMany(tools: Tool[]): Tool[] {
  const finder = tools.find(({ name, needsRun }) => name === FIND_TOOLS && needsRun);
  const many = new Set(ofServers(tools));
  if (!finder || many.size <= MOST_OFFERED) return tools.filter((tool) => tool !== finder);
  return tools.map((tool) => (many.has(tool) ? { ...tool, isDeferred: true } : tool));
}
