import type { DiskStatus } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { client, keys, queryClient, refresh } from "./api.ts";
import { IS_READER } from "./link.ts";
import { useIsRunning, useSessionStore } from "./session-context.ts";

let lastScan: Promise<unknown> = Promise.resolve();

/** One scan at a time, since the server finishes even an aborted one. A scan aborted while it waits never starts. */
function scan(id: string, signal: AbortSignal): Promise<DiskStatus> {
  const status = lastScan.then(() => {
    signal.throwIfAborted();
    return client.call("disk", { id });
  });
  lastScan = status.catch(() => undefined);
  return status;
}

/** Which node the files on disk match. It reads the folder, so it is not fetched during a run. */
export function useDisk(): UseQueryResult<DiskStatus> {
  const { sessionId: id } = useSessionStore();
  const isRunning = useIsRunning();
  return useQuery({
    queryKey: keys.disk(id),
    gcTime: 0,
    enabled: !isRunning && !IS_READER,
    queryFn: id ? ({ signal }) => scan(id, signal) : skipToken,
  });
}

/** Checks the disk on focus, not on visibility: the user's editor may be beside this window, which stays visible. */
export function useDiskOnFocus(): void {
  const { sessionId } = useSessionStore();
  useEffect(() => {
    const look = (): void => void refresh(keys.disk(sessionId));
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [sessionId]);
}

/** Once a run has begun, the last disk status is out of date. */
export function forgetDiskStatus(sessionId: string | undefined): void {
  const queryKey = keys.disk(sessionId);
  void queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData<DiskStatus>(
    queryKey,
    (disk) => disk && { ...disk, nearest: undefined, leaf: undefined, matchLeaf: true },
  );
}
