export { openFile, readWholeFile, replaceFile, statOf } from "./files.ts";
export { resolveFolder } from "./folder.ts";
export { programPath } from "./programs.ts";
export { type Access, type Place, Workspace } from "./workspace.ts";
