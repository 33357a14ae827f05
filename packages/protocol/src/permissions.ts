import * as z from "zod";
import { Host } from "./hosts.ts";

export const PermissionMode = z.enum(["read-only", "ask", "auto", "allow"]);
export type PermissionMode = z.infer<typeof PermissionMode>;

/** Calls that run without asking. A rule never allows what the mode or the workspace's bounds block. */
export const AllowRule = z.strictObject({
  tool: z.string().min(1),
  command: z.string().min(1).optional().describe("Only this exact command."),
  commandPrefix: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("Only a single plain command that begins with these words."),
  network: z.boolean().optional().describe("Also when the command asks for the network, or for any host."),
  hosts: z
    .array(Host)
    .min(1)
    .optional()
    .describe("Also when the call asks for these hosts. With nothing else, the rule allows the hosts and no command."),
  git: z.boolean().optional().describe("Also when the command asks to change .git."),
  irreversible: z.boolean().optional().describe("Also when the call changes what no checkpoint can bring back."),
});
export type AllowRule = z.infer<typeof AllowRule>;

/**
 * A host rule lets any command ask for these hosts. Whether the command may run is decided as if it had asked for none.
 */
export function isHostRule({ hosts, command, commandPrefix, network, git, irreversible }: AllowRule): boolean {
  return Boolean(hosts) && !(command || commandPrefix || network || git || irreversible);
}

export function describeRule(rule: AllowRule): string {
  const { tool, command, commandPrefix, network, git, irreversible } = rule;
  const hosts = rule.hosts?.join(", ");
  if (isHostRule(rule)) return tool === "fetch_url" ? `every page of ${hosts}` : `access to ${hosts} for any command`;
  const calls = command
    ? "this exact command"
    : commandPrefix
      ? `commands that begin with "${commandPrefix}"`
      : `every call of ${tool}`;
  const rights = [
    network ? "the network" : hosts && `access to ${hosts}`,
    git && "changes to .git",
    irreversible && "changes that cannot be undone",
  ]
    .filter(Boolean)
    .join(" and ");
  return rights ? `${calls}, with ${rights}` : calls;
}

/** What the user is shown when a call has to ask. */
export const Question = z.object({
  args: z.record(z.string(), z.unknown()),
  diff: z.string().optional().describe("What a file write would change."),
  rule: AllowRule.describe("What `remember` would allow for the rest of the session."),
  lasts: z.literal(true).optional().describe("Any yes adds the rule, with or without `remember`."),
  allowedIn: PermissionMode.optional().describe("The strictest mode in which the call would not have asked."),
});
export type Question = z.infer<typeof Question>;

export const AnswerRequest = z.strictObject({
  text: z.string().trim().min(1).max(20_000).nullable().describe("Null tells the model that no answer will come."),
});
export type AnswerRequest = z.infer<typeof AnswerRequest>;

export const ApprovalRequest = z.strictObject({
  decision: z.enum(["allow", "deny"]),
  reason: z.string().max(10_000).optional().describe("The model hears it with a denial."),
  remember: z.boolean().optional().describe("With `allow`, adds the question's rule to the session."),
});
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;
