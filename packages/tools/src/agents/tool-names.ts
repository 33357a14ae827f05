/** Claude Code's tools, and those that do the same here. */
const SAME_AS = new Map([
  ["Read", "read_file"],
  ["Glob", "list_files"],
  ["LS", "list_files"],
  ["Grep", "search_files"],
  ["Write", "write_file"],
  ["Edit", "edit_file"],
  ["MultiEdit", "edit_file"],
  ["Bash", "bash"],
  ["WebFetch", "fetch_url"],
  ["TodoWrite", "update_todos"],
  ["AskUserQuestion", "ask_user"],
  ["Skill", "read_skill"],
  ["Task", "delegate"],
  ["Agent", "delegate"],
]);

/** A name, and perhaps a limit in brackets, as in `Bash(git diff:*)`. */
const ITEM = /([\w*][\w*.-]*)\s*(\([^)]*\)?)?/g;

export interface NamedTool {
  name: string;
  /** Only some of its calls are meant. */
  isLimited: boolean;
}

export function toolsNamedIn(list: string): NamedTool[] {
  return [...list.matchAll(ITEM)].map(([, written = "", limit]) => ({
    name: SAME_AS.get(written) ?? written,
    isLimited: limit !== undefined,
  }));
}

/** `*` ends a pattern, and an MCP server's name stands for all of its tools. */
export function namesTool({ name }: NamedTool, tool: string): boolean {
  if (name.endsWith("*")) return tool.startsWith(name.slice(0, -1));
  return name === tool || (name.startsWith("mcp__") && tool.startsWith(`${name}__`));
}
