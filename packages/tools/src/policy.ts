import type { Permission } from "@coppice/agent";
import { CoppiceError } from "@coppice/protocol";
import type { Workspace } from "@coppice/workspace";
import type { Effects } from "./workspace-tool.ts";

export async function decide(workspace: Workspace, { reads = [], writes = [] }: Effects): Promise<Permission> {
  try {
    for (const path of reads) await workspace.resolve(path, "read");
    for (const path of writes) await workspace.resolve(path, "write");
  } catch (error) {
    if (error instanceof CoppiceError) return { action: "block", reason: error.message };
    throw error;
  }
  if (writes.length > 0) return { action: "allow", reason: "Writes inside the workspace." };
  return { action: "allow", reason: reads.length > 0 ? "Reads inside the workspace." : "Touches no file." };
}
