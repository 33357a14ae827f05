import { previewOf, type Upload, type UserMessage } from "@coppice/protocol";

const MOST_FILES = 30;
const MOST_COLUMNS = 60;
const LONGEST_COLUMN_NAME = 100;

function firstOf<Item>(items: Item[], most: number, describe: (item: Item) => string): string[] {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map(describe), ...rest];
}

/** Names are quoted, since they come from a file and may hold anything. */
function describeUpload({ path, size, table, note }: Upload): string {
  const columns = firstOf(
    table?.columns ?? [],
    MOST_COLUMNS,
    ({ name, type }) => `${JSON.stringify(name.slice(0, LONGEST_COLUMN_NAME))} ${previewOf(type)}`,
  );
  const rows = table?.rowCount === undefined ? "" : ` ${table.rowCount} rows and`;
  const shape = table ? `: a table with${rows} the columns ${columns.join(", ")}` : "";
  return `${JSON.stringify(path)} (${size} bytes)${shape}.${note ? ` ${note}` : ""}`;
}

/** The message with its uploads put into words, ahead of what the user typed. */
export function withUploadNote({ uploads, ...message }: UserMessage): UserMessage {
  if (!uploads?.length) return message;
  const lines = firstOf(uploads, MOST_FILES, describeUpload).map((line) => `- ${line}\n`);
  const text = `[The user has uploaded these files to the workspace:\n${lines.join("")}]\n\n`;
  return { ...message, content: [{ type: "text", text }, ...message.content] };
}
