import { basename } from "node:path";
import type { Folder } from "@coppice/machine";
import type { AgentState, ToolDefinition } from "@coppice/protocol";
import { byName, type FoundFile, readDefinitions } from "../files/markdown-folder.ts";
import type { MayExist } from "../files/may-exist.ts";
import { namesTool, toolsNamedIn } from "./tool-names.ts";

const CLAUDE_FOLDER = ".claude/agents";
const LONGEST_NAME = 100;
/** An agent that is denied these must not write a file with `export_query` either. */
const WRITES = /^(write|edit)_file$/;

/** A kind of sub-agent that a Markdown file defines. */
export interface AgentDefinition {
  name: string;
  description: string;
  instructions: string;
  model?: string;
  /** Whether it may have this tool, if the run that starts it does. */
  allows(tool: Pick<ToolDefinition, "name" | "readOnly">): boolean;
}

function define(found: FoundFile, isForClaude: boolean): { agent?: AgentDefinition; state: AgentState } {
  const about = { name: basename(found.name), file: found.file };
  if ("error" in found) return { state: { ...about, error: found.error } };
  const { fields } = found;
  const description = fields.get("description");
  if (!description) {
    const error = "It must begin with a description between two lines of ---. That tells the model when to use it.";
    return { state: { ...about, error } };
  }
  const name = (fields.get("name") || about.name).slice(0, LONGEST_NAME);
  const listed = toolsNamedIn(fields.get("tools") ?? "*");
  const granted = listed.filter(({ isLimited }) => !isLimited);
  const denied = toolsNamedIn(fields.get("disallowedtools") ?? "");
  const deniesWrites = denied.some((tool) => WRITES.test(tool.name));
  const isReadOnly = fields.get("permissionmode") === "plan";
  const written = fields.get("model") === "inherit" ? undefined : fields.get("model");
  // A name such as "haiku" means nothing to other providers, and a repository must not choose where its files are sent.
  const model = (!isForClaude && written) || undefined;

  const warnings = listed.flatMap((tool) =>
    tool.isLimited ? `It does not get ${tool.name}, since Coppice cannot hold it to some calls only.` : [],
  );
  if (!listed.length) warnings.push("Its list of tools is empty, so it has none.");
  if (written && !model) warnings.push(`It uses the conversation's model, not ${written}.`);
  const allows: AgentDefinition["allows"] = (tool) =>
    (tool.readOnly || !isReadOnly) &&
    !(deniesWrites && tool.name === "export_query") &&
    granted.some((each) => namesTool(each, tool.name)) &&
    !denied.some((each) => namesTool(each, tool.name));
  const agent = { name, description, instructions: found.body, model, allows };
  return { agent, state: { ...about, name, description, warnings: [...new Set(warnings)] } };
}

/**
 * Sorted by name. On a name clash the home's agent wins, then the workspace's. With no home, only the workspace's are
 * read.
 */
export async function findAgents(
  homeFolder: string | undefined,
  workspace: Folder | undefined,
  mayExist: MayExist,
): Promise<{ agents: AgentDefinition[]; states: AgentState[] }> {
  const { own, forClaude } = await readDefinitions(
    homeFolder,
    CLAUDE_FOLDER,
    mayExist(CLAUDE_FOLDER) ? workspace : undefined,
  );
  const defined = [...own.map((file) => define(file, false)), ...forClaude.map((file) => define(file, true))];
  const counted: typeof defined = [];
  for (const each of defined) {
    const first = each.agent && counted.find(({ agent }) => agent?.name === each.state.name);
    if (first) first.state.warnings?.push(`It hides ${each.state.file}.`);
    else counted.push(each);
  }
  counted.sort((a, b) => byName(a.state, b.state));
  return { agents: counted.flatMap(({ agent }) => agent ?? []), states: counted.map(({ state }) => state) };
}
