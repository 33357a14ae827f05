import { hash } from "node:crypto";

export const MCP_PREFIX = "mcp__";
const LONGEST_NAME = 64;
const LONGEST_SERVER_PART = 24;
const HASH_LENGTH = 8;

function shortened(text: string, room: number): string {
  const digest = hash("sha256", text).slice(0, HASH_LENGTH);
  const words = text.replace(/[^a-z0-9-]+/gi, "_").replace(/^_/, "");
  const start = words.slice(0, room - HASH_LENGTH - 1).replace(/_$/, "");
  return start ? `${start}_${digest}` : digest;
}

/** What the names of a server's tools begin with. No server's prefix begins with another's. */
export function prefixOf(server: string): string {
  const isFit = /^[a-z0-9-]+(_[a-z0-9-]+)*$/i.test(server) && server.length <= LONGEST_SERVER_PART;
  return `${MCP_PREFIX}${isFit ? server : shortened(server, LONGEST_SERVER_PART)}__`;
}

/**
 * A name that every provider accepts. A part that had to change ends in a hash of itself, so a name never depends on
 * which other tools there are, and an allow rule cannot pass from one tool to another.
 */
export function mcpToolName(server: string, tool: string): string {
  const prefix = prefixOf(server);
  const room = LONGEST_NAME - prefix.length;
  return prefix + (/^[\w-]+$/.test(tool) && tool.length <= room ? tool : shortened(tool, room));
}
