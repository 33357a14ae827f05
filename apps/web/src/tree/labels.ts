import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import type { Labels } from "./node-text.ts";

export function useLabels(): Labels {
  const labels = useOverview().data?.labels;
  return useMemo(() => new Map(Object.entries(labels ?? {})), [labels]);
}

/** An empty text removes the label. The caller shows a failure. */
export function useSetLabel(entryId: string): UseMutationResult<unknown, Error, string> {
  const { sessionId: id = "" } = useSessionStore();
  return useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: (text) => client.call("labelEntry", { id, entryId, body: { label: text.trim() || null } }),
    onSuccess: () => refresh([...keys.session(id), "overview"]),
  });
}
