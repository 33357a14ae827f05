import type { RecordingChange, RecordingView } from "@coppice/protocol";
import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { client, keys, refresh } from "./api.ts";
import { changeBeforeRuns } from "./changes-before-runs.ts";
import { useViewedId } from "./navigation.ts";
import { useIsRecording } from "./recording.ts";
import { useSession, useSessionStore } from "./session-context.ts";
import { FILLS_STORE } from "./session-queries.ts";

/** The agent's prompt and tools on the shown path. It also puts the runs that no path shows into the store. */
export function useRecording(): UseQueryResult<RecordingView> {
  const store = useSessionStore();
  const { sessionId: id = "" } = store;
  const viewedId = useViewedId();
  // During a run the stream says when they change, so each new entry costs no request.
  const at = useSession(({ live, leafId }) => viewedId ?? (live.length ? undefined : (leafId ?? undefined)));
  return useQuery({
    ...FILLS_STORE,
    queryKey: [...keys.session(id), "recording", at],
    enabled: useIsRecording(),
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const view = await client.call("getRecording", { id, query: { at }, signal });
      store.addRuns(view.runs);
      return view;
    },
  });
}

export function useChangeRecording(): UseMutationResult<void, Error, RecordingChange> {
  const { sessionId: id = "" } = useSessionStore();
  return useMutation({
    ...changeBeforeRuns(id, "recording"),
    async mutationFn(body) {
      await client.call("changeRecording", { id, body });
      await refresh(keys.session(id));
    },
  });
}
