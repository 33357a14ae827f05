import type { Permission, Tool } from "@coppice/agent";
import type { AllowRule, ToolCall } from "@coppice/protocol";
import { decide, hasStandingConsent, type Policy, ruleFor, withoutAllowedHosts } from "./policy.ts";
import type { Effects, ToolEnvironment, WorkspaceTool } from "./workspace-tool.ts";

export interface Toolbox {
  tools: Tool[];
  /** For a call to one of `tools` whose arguments have passed its check. No one is asked about a call that must fail. */
  permit(call: ToolCall, policy: Policy): Promise<Permission>;
  /** All the paths that such a call can write, from the workspace's root. Undefined if they cannot be known. */
  writesOf(name: string, args: ToolCall["arguments"]): Promise<string[] | undefined>;
}

/** The rule that "from now on" would save. In `auto`, it allows any command the one thing that made this call ask. */
function ruleToOffer(policy: Policy, tool: string, effects: Effects, isFolderAtRisk: boolean): AllowRule {
  const { command, isIrreversible } = withoutAllowedHosts(policy.rules, tool, effects);
  if (policy.mode === "auto" && !command?.network && !command?.git) {
    const hosts = command?.hosts ?? [];
    if (hosts.length > 0 && !isIrreversible) return { tool, hosts };
    // In a folder with no checkpoints at all, every command that writes would ask again.
    if (hosts.length === 0 && isFolderAtRisk) return { tool, irreversible: true };
  }
  return ruleFor(tool, effects);
}

export function createToolbox(available: readonly WorkspaceTool[], environment: ToolEnvironment): Toolbox {
  const { workspace, guard } = environment;
  const find = (name: string): WorkspaceTool | undefined =>
    available.find(({ definition }) => definition.name === name);

  function bind(tool: WorkspaceTool): Tool {
    const bound = tool.bind(environment);
    if (!guard || bound.readOnly) return bound;
    return {
      ...bound,
      async execute(args, context) {
        await guard.refuseIfAtRisk(workspace, tool.effectsOf(args, environment).writes ?? []);
        return bound.execute(args, context);
      },
    };
  }

  return {
    tools: available.map(bind),
    async permit({ name, arguments: args }, policy) {
      const tool = find(name);
      if (!tool) return { action: "block", reason: `There is no tool named ${name}.` };
      const stated = tool.effectsOf(args, environment);
      const atRisk =
        guard && (stated.writes || stated.isIrreversible) ? await guard.atRisk(workspace, stated.writes) : [];
      const effects = { ...stated, isIrreversible: atRisk.length > 0 };
      const { action, reason } = await decide(workspace, policy, name, effects, atRisk);
      if (guard && !tool.definition.readOnly)
        guard.consent = hasStandingConsent(policy, name, effects) ? "standing" : atRisk.length ? "once" : undefined;
      if (action !== "ask") return { action, reason };
      const rule = ruleToOffer(policy, name, effects, atRisk[0]?.path === "");
      const inAuto = await decide(workspace, { ...policy, mode: "auto" }, name, effects, atRisk);
      const widest = policy.ofUser ? undefined : "allow";
      const allowedIn = effects.fetches?.isPrivate ? undefined : inAuto.action === "allow" ? "auto" : widest;
      const diff = await tool.preview?.(args, environment);
      return { action, reason, question: { args, diff, rule, allowedIn, ...(effects.fetches && { lasts: true }) } };
    },
    async writesOf(name, args) {
      const writes = find(name)?.effectsOf(args, environment).writes;
      const files = writes && (await Promise.all(writes.map((path) => workspace.resolve(path, "write"))));
      return files?.map(({ path }) => path);
    },
  };
}
