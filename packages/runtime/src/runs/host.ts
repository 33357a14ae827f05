import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Permission } from "@coppice/agent";
import type { ToolCall } from "@coppice/protocol";
import type { Toolbox } from "@coppice/tools";
import type { AttachUploads } from "../files/upload-news.ts";
import { newId } from "../ids.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { LiveRun } from "./live-run.ts";

interface Parts {
  session: OpenSession;
  live: LiveRun;
  toolbox: Toolbox;
  attachUploads: AttachUploads;
  /** No one can be asked, so a call that needs approval is blocked. */
  isUnattended?: boolean;
}

/** The world as one run's loop sees it. */
export function createHost(
  { store, tools, secrets }: Services,
  { session, live, toolbox, attachUploads, isUnattended }: Parts,
): Host {
  const permit = async (call: ToolCall): Promise<Permission> => {
    const permission = await toolbox.permit(call, tools.policyOf(session.state));
    if (permission.action !== "ask") return permission;
    const { reason, question } = permission;
    if (isUnattended)
      return { action: "block", reason: `${reason} That needs approval, and this run has no one to ask.` };
    return { ...permission, question: { ...question, diff: question.diff && secrets.redact(question.diff) } };
  };
  return {
    newId,
    now: Date.now,
    sleep: (ms, signal) => sleep(ms, undefined, { signal }),
    permit,
    approve: (call, question, signal) => live.approvals.wait(call.id, question, signal),
    onRequest: (request) =>
      store.saveRequest(session.id, live.runId, { ...request, timestamp: new Date().toISOString() }),
    takeDelta: (event) => live.tryToAdd(event),
    steering: {
      get hasUnread() {
        return live.steering.hasUnread;
      },
      take: () => live.steering.take().map(({ id, message }) => ({ id, message: attachUploads(message) })),
      close: () => live.steering.close(),
    },
  };
}
