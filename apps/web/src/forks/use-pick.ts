import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { openRestore } from "../changes/open-dialog.ts";
import { client, keys, refresh } from "../data/api.ts";
import { showLatest } from "../data/navigation.ts";
import { useMoveLeaf } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";

/** Makes a fork the leaf and brings its files. Where that would touch the user's own changes, they decide. */
export function usePick(): UseMutationResult<void, Error, string | null> {
  const { sessionId: id = "" } = useSessionStore();
  const moveLeaf = useMoveLeaf();
  return useMutation({
    async mutationFn(entryId) {
      const { files, skipped } = await client.call("restore", { id, body: { entryId, dryRun: true } });
      await moveLeaf.mutateAsync(entryId);
      showLatest();
      if (skipped.length || files.some(({ changedBy }) => changedBy === "user")) return openRestore(entryId);
      await client.call("restore", { id, body: { entryId } });
      await refresh(keys.session(id));
    },
  });
}
