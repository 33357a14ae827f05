import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { client, keys, refresh } from "../data/api.ts";
import { showLatest } from "../data/navigation.ts";
import { useSessionStore } from "../data/session-context.ts";

type Place = string | null | undefined;

interface BranchSummary {
  /** The branch holds something that the path to the new place lacks. */
  isPossible: boolean;
  isPending: boolean;
  take(): void;
}

/** Moves the leaf to `toId`, with a summary of the branch that ends at `fromId`. */
export function useBranchSummary(fromId: Place, toId: Place): BranchSummary {
  const { sessionId, state } = useSessionStore();
  const isPossible = useMemo(() => {
    if (!fromId || toId === undefined) return false;
    const { nodes } = state.getState().tree.current;
    let id = toId;
    while (id && id !== fromId) id = nodes.get(id)?.parentId ?? null;
    return id !== fromId;
  }, [state, fromId, toId]);

  const { mutate, isPending } = useMutation({
    scope: { id: "leaf" },
    async mutationFn({ from, to }: { from: string | null; to: string | null }) {
      const query = { session: "none" } as const;
      // The server summarises the branch of its leaf, which a click in the tree may have moved.
      await client.call("branch", { query, body: { sessionId, leafId: from } });
      await client.call("branch", { query, body: { sessionId, leafId: to, summarize: true } });
      await refresh(keys.session(sessionId));
      showLatest();
    },
  });
  return { isPossible, isPending, take: () => mutate({ from: fromId ?? null, to: toId ?? null }) };
}
