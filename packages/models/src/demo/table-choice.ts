import { type AgentMessage, textOf } from "@coppice/protocol";
import { isNote } from "./notes.ts";
import { mentionsIn, promptOf } from "./prompt.ts";

const UPLOAD = /^- ("(?:[^"\\\p{Cc}]|\\["\\bfnrt])*") \(\d+ bytes\)(: a table)?/gmu;
const TABLE_NAME = /(?<!\S)[\p{L}\p{N}_./-]+\.(?:csv|tsv|parquet)\b/iu;

/** The newest one. Of a workbook's sheets, the first. */
function uploadedTableIn(message: AgentMessage): string | undefined {
  let newest: string | undefined;
  let sheets: { prefix: string; isTaken: boolean } | undefined;
  for (const [, quoted = "", isTable] of textOf(message).matchAll(UPLOAD)) {
    const path = String(JSON.parse(quoted));
    if (/\.xlsx$/i.test(path)) sheets = { prefix: `${path.slice(0, -".xlsx".length)}-`, isTaken: false };
    if (!isTable) continue;
    if (!sheets || !path.startsWith(sheets.prefix) || !sheets.isTaken) newest = path;
    if (sheets) sheets.isTaken = true;
  }
  return newest;
}

function mentionedTableIn(message: AgentMessage): string | undefined {
  return mentionsIn(message).find((path) => /\.(?:csv|tsv|parquet)$/i.test(path));
}

/** The table that the request names, else the last that was mentioned or uploaded. */
export function tableIn(messages: readonly AgentMessage[]): string | undefined {
  const prompts = messages.filter((message) => message.role === "user" && !isNote(message));
  const request = prompts.at(-1);
  const named = request && (mentionedTableIn(request) ?? promptOf(request).match(TABLE_NAME)?.[0]);
  return named ?? prompts.map((prompt) => mentionedTableIn(prompt) ?? uploadedTableIn(prompt)).findLast(Boolean);
}
