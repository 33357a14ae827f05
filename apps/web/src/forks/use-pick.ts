import type { RestoreResponse, RunSummary } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { openRestore } from "../changes/open-dialog.ts";
import { client, keys, refresh } from "../data/api.ts";
import { showLatest } from "../data/navigation.ts";
import { useMoveLeaf } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";
import { firstIdOf } from "./fork-groups.ts";

/** Makes a fork the leaf and brings its files. Where that would touch changes that the user made since, they decide. */
export function usePick(): UseMutationResult<void, Error, RunSummary> {
  const { sessionId: id = "", state } = useSessionStore();
  const moveLeaf = useMoveLeaf();
  const preview = (entryId: string | null): Promise<RestoreResponse> =>
    client.call("restore", { id, body: { entryId, dryRun: true } });
  return useMutation({
    async mutationFn(run) {
      const { leafId } = run;
      const { files, skipped } = await preview(leafId);
      // A file of the user's that the fork started from is no change of theirs.
      const sinceStart = await preview(firstIdOf(state.getState().tree.current, run) ?? run.parentId);
      const edited = new Set(sinceStart.files.filter(({ changedBy }) => changedBy === "user").map(({ path }) => path));
      await moveLeaf.mutateAsync(leafId);
      showLatest();
      if (skipped.length || files.some(({ path }) => edited.has(path))) return openRestore(leafId);
      await client.call("restore", { id, body: { entryId: leafId } });
      await refresh(keys.session(id));
    },
  });
}
