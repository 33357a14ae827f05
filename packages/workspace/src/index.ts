export { moveFileIn, openFile, readWholeFile, replaceFile, statOf } from "./files.ts";
export { resolveFolder } from "./folder.ts";
export { programPath } from "./programs.ts";
export { scanWorkspace } from "./scan/scanner.ts";
export type { Scan, ScanEntry } from "./scan/walk.ts";
export { type Access, type Place, Workspace } from "./workspace.ts";
