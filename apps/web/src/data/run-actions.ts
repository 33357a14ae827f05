import { ApiError } from "@coppice/client";
import {
  pathTo,
  type RetryRequest,
  type RunRequest,
  type RunStarted,
  type RunSummary,
  type SteerRequest,
} from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { answerOrLookUp, client, SHOWS_OWN_ERROR } from "./api.ts";
import { changeBeforeRuns } from "./changes-before-runs.ts";
import { withFilesChoice } from "./files-choice.ts";
import { closeView, showLatest } from "./navigation.ts";
import { enterNewSession, sessionToRunIn } from "./new-session.ts";
import { takeOverOf } from "./recording.ts";
import { useSessionStore, useShownLeafId } from "./session-context.ts";
import { settingsToSend } from "./settings.ts";

const query = { session: "none" } as const;

/** `crypto.randomUUID` is missing on a host reached by plain HTTP. */
export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Starts a run with the settings on screen, in the open session or a new one. The caller shows a failure. */
export function useStartRun(): UseMutationResult<RunStarted, Error, Omit<RunRequest, "sessionId">> {
  const store = useSessionStore();
  const { sessionId } = store;
  const leafId = useShownLeafId();
  return useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn({ requestId = newRequestId(), ...body }) {
      const settings = await settingsToSend(sessionId, leafId);
      const target = await sessionToRunIn(sessionId);
      return withFilesChoice(
        store,
        (files) =>
          answerOrLookUp(
            requestId,
            client.call("startRun", {
              query,
              body: { ...settings, takeOver: takeOverOf(sessionId), ...body, requestId, files, sessionId: target },
            }),
          ),
        body,
      );
    },
    onSuccess(started) {
      if (!sessionId) enterNewSession(started.sessionId);
    },
  });
}

export function useCancelRun(): UseMutationResult<RunSummary, Error, string> {
  return useMutation({ mutationFn: (id) => client.call("cancelRun", { id }) });
}

/** `parentId` is where the retry of a sub-agent branches, whose run is in another session. */
type Retry = RetryRequest & { runId: string; parentId?: string | null };

/** Like a new run, it uses the settings on screen. */
export function useRetryRun(): UseMutationResult<RunStarted, Error, Retry> {
  const store = useSessionStore();
  const { sessionId } = store;
  const leafId = useShownLeafId();
  return useMutation({
    async mutationFn({ runId: id, parentId, requestId = newRequestId(), ...body }) {
      const settings = await settingsToSend(sessionId, leafId);
      const start = (files?: RunRequest["files"]): Promise<RunStarted> =>
        answerOrLookUp(
          requestId,
          client.call("retryRun", {
            id,
            query,
            body: { requestId, ...settings, files, takeOver: takeOverOf(sessionId), ...body },
          }),
        );
      const { runs, tree, leafId: tipId } = store.state.getState();
      const run = runs.current.get(id);
      // A fork that has not been picked is tried again in a copy.
      const isInCopy = run?.forkId && !pathTo(tree.current.nodes, tipId ?? null).some(({ runId }) => runId === id);
      // A queued run reports this refusal as its end, where any other run gets it as the response.
      const refusal = run?.error?.code === "no_checkpoint" && new ApiError(409, run.error.code, run.error.message);
      const startIfAble: typeof start = (files) =>
        refusal && files !== "keep" ? Promise.reject(refusal) : start(files);
      return isInCopy ? start() : withFilesChoice(store, startIfAble, { parentId: run ? run.leafId : parentId });
    },
    onSuccess: showLatest,
  });
}

export function useMoveLeaf(): UseMutationResult<void, Error, string | null> {
  const store = useSessionStore();
  return useMutation({
    ...changeBeforeRuns(store.sessionId, "leaf"),
    async mutationFn(leafId) {
      const setLeaf = store.expectLeaf();
      setLeaf((await client.call("branch", { query, body: { sessionId: store.sessionId, leafId } })).leafId);
    },
    onSuccess: closeView,
  });
}

/** The caller shows a failure. */
export function useSteerRun(): UseMutationResult<RunStarted, Error, SteerRequest & { runId: string }> {
  return useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: ({ runId: id, text, requestId = newRequestId() }) =>
      answerOrLookUp(requestId, client.call("steerRun", { id, body: { text, requestId } })),
  });
}
