import type { OutlineEvent, SentRequest } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client } from "../data/api.ts";
import type { RequestRef } from "../data/overlays.ts";
import { useSession } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";

const RECHECK_MS = 300;

/** Each attempt at a request. Its event comes a moment before it is stored. */
export function useAttempts(ref: RequestRef | undefined): UseQueryResult<SentRequest[]> {
  const isLive = useSession((state) => state.live.some(({ runId }) => runId === ref?.runId));
  return useQuery<SentRequest[]>({
    queryKey: ["request", ref?.runId, ref?.requestId],
    gcTime: 5000,
    refetchInterval: ({ state }) => isLive && state.data?.length === 0 && RECHECK_MS,
    queryFn: ref
      ? async ({ signal }) => {
          const query = { requestId: ref.requestId };
          return (await client.call("runRequests", { id: ref.runId, query, signal })).requests;
        }
      : skipToken,
  });
}

/** A run on the path shown. `events` is empty until its outline is loaded. */
export interface RunEvents {
  runId: string;
  events: readonly OutlineEvent[];
}

interface RequestPosition {
  number: number;
  count: number;
  previous?: RequestRef;
  next?: RequestRef;
  /** The request before it with the same purpose. */
  comparable?: RequestRef;
  /** By the provider's own count. */
  inputTokens?: number;
}

function requestsOf(run: RunEvents | undefined): (RequestRef & { purpose: string; seq: number })[] {
  return run?.events.filter((event) => event.type === "model_request") ?? [];
}

/** Where a request stands on the path. The runs on either side are loaded for this. */
export function useRequestPosition(at: RequestRef, runs: readonly RunEvents[]): RequestPosition {
  const index = runs.findIndex(({ runId }) => runId === at.runId);
  const mayHaveOne = (run: RunEvents): boolean => !run.events.length || requestsOf(run).length > 0;
  const before = runs.slice(0, Math.max(0, index)).findLast(mayHaveOne);
  const after = index < 0 ? undefined : runs.slice(index + 1).find(mayHaveOne);
  useOutlineFetch(before?.runId ?? at.runId);
  useOutlineFetch(after?.runId ?? at.runId);

  const own = requestsOf(runs[index]);
  const position = own.findIndex(({ requestId }) => requestId === at.requestId);
  const earlier = [...requestsOf(before), ...own.slice(0, position)];
  const [from = 0, to = Number.POSITIVE_INFINITY] = [own[position]?.seq, own[position + 1]?.seq];
  const reply = runs[index]?.events.find((event) => event.seq > from && event.seq < to && "usage" in event);
  return {
    number: position + 1,
    count: own.length,
    previous: earlier.at(-1),
    next: own[position + 1] ?? requestsOf(after)[0],
    comparable: earlier.findLast(({ purpose }) => purpose === own[position]?.purpose),
    inputTokens: reply && "usage" in reply ? reply.usage?.input : undefined,
  };
}
