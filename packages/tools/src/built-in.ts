import { askUser } from "./tools/ask-user.ts";
import { bash } from "./tools/bash.ts";
import { calculator } from "./tools/calculator.ts";
import { editFile } from "./tools/edit-file.ts";
import { exportQuery } from "./tools/export-query.ts";
import { fetchUrl } from "./tools/fetch-url.ts";
import { listFiles } from "./tools/list-files.ts";
import { forget, recall, remember } from "./tools/memory.ts";
import { queryDatabase } from "./tools/query-database.ts";
import { readFile } from "./tools/read-file.ts";
import { searchFiles } from "./tools/search-files.ts";
import { updateTodos } from "./tools/update-todos.ts";
import { writeFile } from "./tools/write-file.ts";
import type { WorkspaceTool } from "./workspace-tool.ts";

/** The tools whose names a user's tool cannot take. A user's tool may replace any other built-in tool. */
export const coreTools: readonly WorkspaceTool[] = [
  listFiles,
  readFile,
  searchFiles,
  writeFile,
  editFile,
  calculator,
  queryDatabase,
  exportQuery,
  bash,
];

export const builtInTools: readonly WorkspaceTool[] = [
  ...coreTools,
  fetchUrl,
  updateTodos,
  askUser,
  remember,
  recall,
  forget,
];
