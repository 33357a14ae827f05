import type { ReactElement } from "react";
import { useServerInfo } from "../data/server-queries.ts";
import { Notice } from "../ui/notice.tsx";

export function SandboxNotice(): ReactElement | null {
  const sandbox = useServerInfo()?.sandbox;
  if (!sandbox || sandbox.works) return null;
  return (
    <Notice tone="warning" title="No sandbox.">
      Commands run with all your rights, so Auto asks before each. {sandbox.problem} {sandbox.advice}
    </Notice>
  );
}
