import type { MutationKey, MutationOptions } from "@tanstack/react-query";
import { queryClient } from "./api.ts";

const keyOf = (sessionId: string | undefined): MutationKey => ["before runs", sessionId];

/** Options for a mutation that changes how a session's next run goes. Those of one kind take effect in order. */
export function changeBeforeRuns(
  sessionId: string | undefined,
  kind: "permissions" | "leaf" | "recording",
): Pick<MutationOptions, "mutationKey" | "scope"> {
  return { mutationKey: keyOf(sessionId), scope: { id: `${kind} ${sessionId}` } };
}

/** Waits for such changes that are on their way. If one fails, so does this, or a run would start without it. */
export function changesSaved(sessionId: string | undefined): Promise<void> {
  const cache = queryClient.getMutationCache();
  const changes = cache.findAll({ mutationKey: keyOf(sessionId), status: "pending" });
  return new Promise((resolve, reject) => {
    const stop = cache.subscribe(check);
    function check(): void {
      if (changes.some(({ state }) => state.status === "pending")) return;
      stop();
      const error = changes.find(({ state }) => state.error)?.state.error;
      if (error) reject(new Error(`Your last change to the session was not saved. ${error.message}`));
      else resolve();
    }
    check();
  });
}
