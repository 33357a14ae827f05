import type { SandboxStatus } from "@coppice/protocol";
import type { ReactElement } from "react";
import { useServerInfo } from "../data/server-queries.ts";
import { useOverview } from "../data/session-queries.ts";
import { Notice } from "../ui/notice.tsx";

/** The sandbox of the session's machine. Nothing is known of a remote machine until it has been reached. */
export function useSandbox(): (Partial<SandboxStatus> & { on?: string }) | undefined {
  const info = useServerInfo();
  const { data: overview, isLoading } = useOverview();
  const machine = (overview ?? info)?.machine;
  if (isLoading) return undefined;
  return machine ? { works: machine.hasSandbox, on: machine.name } : (info?.localSandbox ?? info?.sandbox);
}

export function SandboxNotice(): ReactElement | null {
  const sandbox = useSandbox();
  const isUser = useServerInfo()?.caller === "user";
  if (sandbox?.works !== false) return null;
  const rights = sandbox.on ? `the rights of the account on ${sandbox.on}` : "your rights";
  return (
    <Notice tone="warning" title="No sandbox.">
      {isUser ? (
        "Commands run only for the administrator."
      ) : (
        <>
          Commands run with all {rights}, so Auto asks before each. {sandbox.problem} {sandbox.advice}
        </>
      )}
    </Notice>
  );
}
