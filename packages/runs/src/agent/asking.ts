import type { Decision, Host } from "@coppice/agent";
import type { ApprovalRequest, Question, ToolCall } from "@coppice/protocol";
import { now } from "@coppice/session";
import type { Policy, Toolbox } from "@coppice/tools";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Inbox } from "../worker/inbox.ts";

function decisionOf({ decision, reason }: ApprovalRequest): Decision {
  if (decision === "allow") return { action: "allow", reason: "The user allowed it." };
  const why = reason?.trim()
    ? ` Their reason: ${reason.trim()}`
    : " Do not try it again in another way without asking.";
  return { action: "block", reason: `The user denied this call, so it was not run.${why}` };
}

/** A sub-agent is answered on its own run, or on any above it. Each of them is `waiting` meanwhile. */
export function waitInAny<Answer>(
  inboxes: readonly Inbox[],
  signal: AbortSignal,
  wait: (inbox: Inbox, signal: AbortSignal) => Promise<Answer>,
): Promise<Answer> {
  const answered = new AbortController();
  const either = AbortSignal.any([signal, answered.signal]);
  return Promise.race(inboxes.map((inbox) => wait(inbox, either))).finally(() => answered.abort());
}

/** `session` has the rules, and keeps new ones. With no inbox, there is no one to ask. */
export function permissionsOf(
  session: OpenSession,
  policy: () => Policy,
  toolbox: Toolbox,
  inboxes: readonly Inbox[],
): Pick<Host, "permit" | "approve" | "askedAt"> {
  const reasonsAsked = new WeakMap<ToolCall, string>();
  const remember = async ({ decision, remember }: ApprovalRequest, { rule, lasts }: Question): Promise<void> => {
    if (decision !== "allow" || !(remember || lasts) || policy().mode === "read-only") return;
    await session.update(() => [{ type: "permissions", timestamp: now(), rules: [...session.state.allowRules, rule] }]);
    session.announceChange();
  };
  return {
    askedAt: () => inboxes[0],
    async permit(call) {
      const permission = await toolbox.permit(call, policy());
      if (permission.action !== "ask") return permission;
      const { reason } = permission;
      if (!inboxes.length)
        return { action: "block", reason: `${reason} That needs approval, and this run has no one to ask.` };
      reasonsAsked.set(call, reason);
      return permission;
    },
    async approve(call, question, signal) {
      const answer = await waitInAny(inboxes, signal, (inbox, until) =>
        inbox.waitForApproval(call.id, until, (given) => remember(given, question)),
      );
      const decision = decisionOf(answer);
      if (decision.action === "block") return decision;
      // The mode and the rules may have changed during the wait, and a yes covers only what was asked.
      const { action, reason } = await toolbox.permit(call, policy());
      if (action === "block") return { action, reason };
      if (action === "allow" || reason === reasonsAsked.get(call)) return decision;
      return {
        action: "block",
        reason:
          "The permissions changed while this call waited, so it was not run. Call it again, and the user is asked.",
      };
    },
  };
}
