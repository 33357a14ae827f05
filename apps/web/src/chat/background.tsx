import { skipToken, useQuery } from "@tanstack/react-query";
import { lazy, type ReactElement, Suspense } from "react";
import { client, keys } from "../data/api.ts";
import { useSessionStore } from "../data/session-context.ts";

const POLL_MS = 1000;

const List = lazy(async () => ({ default: (await import("./background-list.tsx")).BackgroundList }));

/** The session's background commands. They belong to no run, so no stream tells of them. */
export function Background(): ReactElement {
  const { sessionId: id } = useSessionStore();
  const { data } = useQuery({
    queryKey: keys.background(id),
    queryFn: id ? ({ signal }) => client.call("listBackground", { id, signal }) : skipToken,
    refetchInterval: ({ state }) => state.data?.commands.some(({ status }) => status === "running") && POLL_MS,
  });
  return <Suspense>{id && !!data?.commands.length && <List sessionId={id} commands={data.commands} />}</Suspense>;
}
