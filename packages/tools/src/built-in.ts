import { bash } from "./tools/bash.ts";
import { calculator } from "./tools/calculator.ts";
import { editFile } from "./tools/edit-file.ts";
import { exportQuery } from "./tools/export-query.ts";
import { fetchUrl } from "./tools/fetch-url.ts";
import { listFiles } from "./tools/list-files.ts";
import { queryDatabase } from "./tools/query-database.ts";
import { readFile } from "./tools/read-file.ts";
import { searchFiles } from "./tools/search-files.ts";
import { writeFile } from "./tools/write-file.ts";
import type { WorkspaceTool } from "./workspace-tool.ts";

export const builtInTools: readonly WorkspaceTool[] = [
  listFiles,
  readFile,
  searchFiles,
  writeFile,
  editFile,
  calculator,
  queryDatabase,
  exportQuery,
  bash,
  fetchUrl,
];
