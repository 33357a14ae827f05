import type { AllowRule, PermissionMode, SessionChange } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Eye, Hand, type LucideIcon, ShieldCheck, ShieldOff } from "lucide-react";
import { client, keys, refresh } from "../data/api.ts";
import { changeBeforeRuns } from "../data/changes-before-runs.ts";
import { chosenMode } from "../data/new-session.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";

export const MODES: Record<PermissionMode, { name: string; icon: LucideIcon; meaning: string }> = {
  "read-only": { name: "Read only", icon: Eye, meaning: "Reads and queries files. Never writes or runs commands." },
  ask: { name: "Ask", icon: Hand, meaning: "Asks before each file change and each command." },
  auto: { name: "Auto", icon: ShieldCheck, meaning: "Changes files freely. Asks for what leaves the sandbox." },
  allow: { name: "Allow all", icon: ShieldOff, meaning: "Asks only to fetch a page from a private address." },
};

interface Permissions {
  /** Undefined until the server has said. */
  mode: PermissionMode | undefined;
  rules: readonly AllowRule[];
  isSaving: boolean;
  setMode(mode: PermissionMode): void;
  takeBack(rule: AllowRule): void;
}

export function usePermissions(): Permissions {
  const { sessionId } = useSessionStore();
  const overview = useOverview().data;
  const info = useServerInfo();
  const chosen = chosenMode.use(undefined);
  const rules = overview?.allowRules ?? [];
  const { mutate, isPending, variables } = useMutation({
    ...changeBeforeRuns(sessionId, "permissions"),
    async mutationFn(body: SessionChange) {
      if (!sessionId) return;
      await client.call("changeSession", { id: sessionId, body, query: { session: "none" } });
      await refresh(keys.session(sessionId));
    },
  });
  return {
    mode: sessionId ? (isPending && variables.permissions) || overview?.permissions : (chosen ?? info?.permissions),
    rules,
    isSaving: isPending,
    setMode: (permissions) => (sessionId ? mutate({ permissions }) : chosenMode.update(undefined, () => permissions)),
    takeBack: (rule) => mutate({ allowRules: rules.filter((other) => other !== rule) }),
  };
}
