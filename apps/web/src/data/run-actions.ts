import type { RetryRequest, RunRequest, RunStarted, RunSummary } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { client, SHOWS_OWN_ERROR } from "./api.ts";
import { openSession, showLatest, useNavigation } from "./navigation.ts";
import { useSessionStore } from "./session-context.ts";

const query = { session: "none" } as const;

/** `crypto.randomUUID` is missing on a host reached by plain HTTP. */
export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Starts a run in the open session, or in a new one that it then opens. The caller shows a failure. */
export function useStartRun(): UseMutationResult<RunStarted, Error, Omit<RunRequest, "sessionId">> {
  const { sessionId } = useSessionStore();
  return useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: (body) => client.call("startRun", { query, body: { ...body, sessionId: sessionId ?? "new" } }),
    onSuccess(started) {
      if (!sessionId && !useNavigation.getState().sessionId) openSession(started.sessionId, { replace: true });
    },
  });
}

export function useCancelRun(): UseMutationResult<RunSummary, Error, string> {
  return useMutation({ mutationFn: (id) => client.call("cancelRun", { id }) });
}

export function useRetryRun(): UseMutationResult<RunStarted, Error, RetryRequest & { runId: string }> {
  return useMutation({
    mutationFn: ({ runId: id, ...body }) =>
      client.call("retryRun", { id, query, body: { requestId: newRequestId(), ...body } }),
    onSuccess: showLatest,
  });
}

export function useMoveLeaf(): UseMutationResult<void, Error, string | null> {
  const store = useSessionStore();
  return useMutation({
    // Clicks take effect in the order they were made.
    scope: { id: "leaf" },
    async mutationFn(leafId) {
      const setLeaf = store.expectLeaf();
      setLeaf((await client.call("branch", { query, body: { sessionId: store.sessionId, leafId } })).leafId);
    },
  });
}
