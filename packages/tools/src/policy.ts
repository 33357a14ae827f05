import type { Permission } from "@coppice/agent";
import { type Folder, isPrivateHost, type Uncopied } from "@coppice/machine";
import {
  type AllowRule,
  CoppiceError,
  describeRule,
  hostsCover,
  isHostRule,
  NO_SANDBOX_FOR_USERS,
  type PermissionMode,
  parseHost,
  whyClosedToUsers,
} from "@coppice/protocol";
import { describeUncopied } from "./uncopied-guard.ts";
import type { Effects } from "./workspace-tool.ts";

/** Words and nothing that chains, substitutes, expands or redirects. */
const PLAIN_COMMAND = /^[\p{L}\p{N} _./:=@%+,'"-]*$/u;

/** The narrowest rule that covers a call. */
export function ruleFor(tool: string, { command, fetches, isIrreversible }: Effects): AllowRule {
  if (fetches) return { tool, hosts: [fetches.host] };
  const rule = { tool, ...(isIrreversible && { irreversible: true }) };
  if (!command) return rule;
  return {
    ...rule,
    command: command.text,
    ...(command.network && { network: true }),
    ...(command.hosts?.length && { hosts: command.hosts }),
    ...(command.git && { git: true }),
  };
}

/** The call, less the hosts that rules allow to any command. */
export function withoutAllowedHosts(rules: readonly AllowRule[], tool: string, effects: Effects): Effects {
  const { command } = effects;
  if (!command?.hosts) return effects;
  const allowed = rules.flatMap((rule) => (rule.tool === tool && isHostRule(rule) && rule.hosts) || []);
  return { ...effects, command: { ...command, hosts: command.hosts.filter((host) => !hostsCover(allowed, host)) } };
}

function covers(rule: AllowRule, tool: string, { command, fetches, isIrreversible }: Effects): boolean {
  if (fetches && rule.hosts) return rule.tool === tool && hostsCover(rule.hosts, fetches.host);
  if (fetches?.isPrivate) return false;
  if (rule.tool !== tool || isHostRule(rule) || (isIrreversible && !rule.irreversible)) return false;
  if (!command) return rule.command === undefined && rule.commandPrefix === undefined;
  const { text, network, hosts = [], git } = command;
  if ((network && !rule.network) || (git && !rule.git)) return false;
  if (!rule.network && !hosts.every((host) => hostsCover(rule.hosts ?? [], host))) return false;
  if (rule.command !== undefined && rule.command !== text) return false;
  return (
    rule.commandPrefix === undefined || (PLAIN_COMMAND.test(text) && `${text} `.startsWith(`${rule.commandPrefix} `))
  );
}

export interface Policy {
  mode: PermissionMode;
  rules: readonly AllowRule[];
  /**
   * Set for a user, who may not decide what the server can reach. `hosts` are the private hosts that users may reach.
   */
  ofUser?: { hosts: readonly string[] };
}

type Reach = "reads" | "confined" | "unconfined" | "private";
type Verdict = Pick<Permission, "action" | "reason">;

const MOST_NAMED = 3;

const ACTIONS: Record<PermissionMode, Record<Reach, Permission["action"]>> = {
  "read-only": { reads: "allow", confined: "block", unconfined: "block", private: "block" },
  ask: { reads: "allow", confined: "ask", unconfined: "ask", private: "ask" },
  auto: { reads: "allow", confined: "allow", unconfined: "ask", private: "ask" },
  allow: { reads: "allow", confined: "allow", unconfined: "allow", private: "ask" },
};

function reachOf({
  reads = [],
  writes = [],
  command,
  fetches,
  isUnconfined,
  reason,
}: Effects): [Reach, reason: string] {
  if (fetches?.isPrivate) return ["private", `Fetches from ${fetches.host}, on this machine or a private network.`];
  if (fetches) return ["unconfined", `Fetches from ${fetches.host}.`];
  if (isUnconfined) return ["unconfined", "Runs outside the sandbox, and is not marked read-only."];
  if (command) {
    if (!command.isSandboxed) return ["unconfined", "Runs a command with all your rights, since there is no sandbox."];
    const hosts = command.hosts?.length && `reach ${command.hosts.join(", ")}`;
    const rights = [command.network ? "use the network, with every host" : hosts, command.git && "change .git"]
      .filter(Boolean)
      .join(" and ");
    return rights
      ? ["unconfined", `Runs a command that may ${rights}.`]
      : ["confined", "Runs a command in the sandbox."];
  }
  if (writes.length > 0) return ["confined", "Writes inside the workspace."];
  return ["reads", reads.length > 0 ? "Reads inside the workspace." : (reason ?? "Changes nothing.")];
}

/** Why a user cannot have a call, even if they would approve it. */
function refusalFor(
  { hosts: shared }: NonNullable<Policy["ofUser"]>,
  { command, fetches }: Effects,
): string | undefined {
  if (command && !command.isSandboxed) return NO_SANDBOX_FOR_USERS;
  const named = command?.hosts?.filter((host) => isPrivateHost(parseHost(host)?.name ?? "")) ?? [];
  const closed = (fetches?.isPrivate ? [fetches.host] : named).find((host) => !hostsCover(shared, host));
  return closed && whyClosedToUsers(closed);
}

function riskOf(places: Uncopied[]): string {
  const more = places.length > MOST_NAMED ? `, and there are ${places.length - MOST_NAMED} more such places` : "";
  return `${places.slice(0, MOST_NAMED).map(describeUncopied).join("; ")}${more}, so a change there cannot be undone.`;
}

/** Whether the user has agreed beforehand that this call may change what no checkpoint can bring back. */
export function hasStandingConsent({ mode, rules }: Policy, tool: string, effects: Effects): boolean {
  const open = { ...withoutAllowedHosts(rules, tool, effects), isIrreversible: true };
  return mode === "allow" || rules.some((rule) => covers(rule, tool, open));
}

/** `atRisk` is what makes the call irreversible, if it is. */
export async function decide(
  workspace: Folder,
  { mode, rules, ofUser }: Policy,
  tool: string,
  effects: Effects,
  atRisk: Uncopied[] = [],
): Promise<Verdict> {
  const refusal = ofUser && refusalFor(ofUser, effects);
  if (refusal) return { action: "block", reason: refusal };
  try {
    for (const path of effects.reads ?? []) await workspace.resolve(path, "read");
    for (const path of effects.writes ?? []) await workspace.resolve(path, "write");
  } catch (error) {
    if (error instanceof CoppiceError) return { action: "block", reason: error.message };
    throw error;
  }
  const open = withoutAllowedHosts(rules, tool, effects);
  const [reach] = reachOf(open);
  const [, what] = reachOf(effects);
  const reason = atRisk.length ? `${riskOf(atRisk)}${reach === "unconfined" ? ` ${what}` : ""}` : what;
  const action =
    effects.changesMemory && mode === "read-only" ? "block" : ACTIONS[mode][atRisk.length ? "unconfined" : reach];
  if (action === "block")
    return { action, reason: `This session is read-only, so ${tool} was not run. Only the user can change that.` };
  const rule = action === "ask" && rules.find((candidate) => covers(candidate, tool, open));
  return rule ? { action: "allow", reason: `A rule allows ${describeRule(rule)}.` } : { action, reason };
}
