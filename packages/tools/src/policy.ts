import type { Permission } from "@coppice/agent";
import { type AllowRule, CoppiceError, describeRule, type PermissionMode } from "@coppice/protocol";
import type { Workspace } from "@coppice/workspace";
import { covers } from "./allow-rules.ts";
import type { Effects } from "./workspace-tool.ts";

export interface Policy {
  mode: PermissionMode;
  rules: readonly AllowRule[];
}

type Reach = "reads" | "confined" | "unconfined";
type Verdict = Pick<Permission, "action" | "reason">;

const ACTIONS: Record<PermissionMode, Record<Reach, Permission["action"]>> = {
  "read-only": { reads: "allow", confined: "block", unconfined: "block" },
  ask: { reads: "allow", confined: "ask", unconfined: "ask" },
  auto: { reads: "allow", confined: "allow", unconfined: "ask" },
  allow: { reads: "allow", confined: "allow", unconfined: "allow" },
};

function reachOf({ reads = [], writes = [], command, isUnconfined }: Effects): [Reach, reason: string] {
  if (isUnconfined) return ["unconfined", "Runs outside the sandbox, and is not marked read-only."];
  if (command) {
    if (!command.isSandboxed) return ["unconfined", "Runs a command with all your rights, since there is no sandbox."];
    const rights = [command.network && "use the network", command.git && "change .git"].filter(Boolean).join(" and ");
    return rights
      ? ["unconfined", `Runs a command that may ${rights}.`]
      : ["confined", "Runs a command in the sandbox."];
  }
  if (writes.length > 0) return ["confined", "Writes inside the workspace."];
  return ["reads", reads.length > 0 ? "Reads inside the workspace." : "Changes nothing."];
}

export async function decide(
  workspace: Workspace,
  { mode, rules }: Policy,
  tool: string,
  effects: Effects,
): Promise<Verdict> {
  try {
    for (const path of effects.reads ?? []) await workspace.resolve(path, "read");
    for (const path of effects.writes ?? []) await workspace.resolve(path, "write");
  } catch (error) {
    if (error instanceof CoppiceError) return { action: "block", reason: error.message };
    throw error;
  }
  const [reach, reason] = reachOf(effects);
  const action = ACTIONS[mode][reach];
  if (action === "block")
    return { action, reason: `This session is read-only, so ${tool} was not run. Only the user can change that.` };
  const rule = action === "ask" && rules.find((candidate) => covers(candidate, tool, effects));
  return rule ? { action: "allow", reason: `A rule allows ${describeRule(rule)}.` } : { action, reason };
}
