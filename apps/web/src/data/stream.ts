import type { AgentEvent, SharedStreamItem } from "@coppice/protocol";
import type { QueryKey } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { client, hasStatus, keys, queryClient, refresh, setConnection } from "./api.ts";
import { forgetDiskStatus } from "./disk-query.ts";
import { openSession } from "./navigation.ts";
import type { SessionStore } from "./session-store.ts";

const PAUSE_AFTER_REFUSAL_MS = 3000;

/** Deferred to its own task, since the task that draws the end of a run is long enough already. */
function refreshSoon(queryKey?: QueryKey): void {
  setTimeout(() => void refresh(queryKey));
}

/** Lets a request under way finish and then asks again, since notices may come faster than answers. */
async function refreshLists(): Promise<void> {
  const lists = { queryKey: keys.sessionLists };
  if (queryClient.isFetching(lists)) await queryClient.invalidateQueries(lists, { cancelRefetch: false });
  await queryClient.invalidateQueries(lists, { cancelRefetch: false });
}

/** Whether an event changes something that only a query tells. */
function outdatesSession(event: AgentEvent): boolean {
  if (event.type === "run_start") return Boolean(event.forkId ?? event.recorded);
  if (event.type === "message_end") return "instructions" in event.message;
  return event.type === "run_done" || event.type === "left_record";
}

/** A sub-agent's calls are not on this stream, so the end of a sub-agent counts as possibly starting a command. */
function mayStartCommand(event: AgentEvent): boolean {
  if (event.type !== "tool_execution_end") return false;
  return event.result.details?.backgroundId !== undefined || event.toolName === "delegate";
}

function deliver(store: SessionStore, items: SharedStreamItem[]): void {
  const events = items.filter((item): item is AgentEvent => "seq" in item);
  const notices = items.filter((item) => item.type === "session_changed" || item.type === "session_deleted");
  const ownNotices = notices.filter((notice) => notice.sessionId === store.sessionId);
  if (events.length) store.addEvents(events);

  if (items.some(({ type }) => type === "ready" || type === "providers_changed")) refreshSoon();
  else if (notices.length) setTimeout(refreshLists);

  // The files are not refetched, since listing them would start a machine that has just gone idle.
  if (items.some(({ type }) => type === "machines_changed"))
    for (const key of [keys.info, keys.overview(store.sessionId)]) refreshSoon(key);

  // Do not cancel a request under way: an experiment's notices come so fast that no answer would ever arrive.
  for (const { sessionId } of notices)
    void queryClient.invalidateQueries({ queryKey: keys.experiment(sessionId) }, { cancelRefetch: false });

  if (events.some(({ type }) => type === "run_start")) forgetDiskStatus(store.sessionId);
  // Another session may work in the same folder.
  if (notices.length || events.some(({ type }) => type === "run_done")) refreshSoon(keys.disk(store.sessionId));

  if (events.some(mayStartCommand)) refreshSoon(keys.background(store.sessionId));

  // A run may have written a skill.
  if (items.some(({ type }) => type === "tools_changed" || type === "run_done")) refreshSoon(keys.tools);

  if (ownNotices.some((notice) => notice.type === "session_deleted")) openSession(undefined, { replace: true });
  else if (ownNotices.length || events.some(outdatesSession)) {
    refreshSoon(keys.session(store.sessionId));
  } else if (events.some((event) => event.type === "tool_execution_end")) refreshSoon(keys.files(store.sessionId));
}

/** Feeds the store once a frame, until the returned function is called. */
function follow(store: SessionStore): () => void {
  const stopped = new AbortController();
  const queue: SharedStreamItem[] = [];
  let frame = 0;
  let pause = 0;
  let task = 0;
  const flush = (): void => deliver(store, queue.splice(0));

  function onFrame(): void {
    // Any event but more text changes every pane, so it is applied in its own task and painted in the next frame.
    if (queue.every(({ type }) => type === "message_update" || type === "tool_execution_update")) flush();
    else task = window.setTimeout(flush);
  }

  async function read(): Promise<void> {
    const { live } = store.state.getState();
    const after = new Map(live.map((run) => [run.runId, run.seq]));
    const onLost = (): void => setConnection("lost");
    try {
      for await (const item of client.watch({ sessionId: store.sessionId, after, signal: stopped.signal, onLost })) {
        if (item.type === "ready") setConnection("online");
        if (queue.push(item) === 1) frame = requestAnimationFrame(onFrame);
      }
    } catch (error) {
      if (hasStatus(error, 401)) return setConnection("unauthorized");
      onLost();
      pause = window.setTimeout(read, PAUSE_AFTER_REFUSAL_MS);
    }
  }

  void read();
  return () => {
    stopped.abort();
    clearTimeout(pause);
    // What is still queued is dropped: the next stream resumes after what the store has.
    cancelAnimationFrame(frame);
    clearTimeout(task);
  };
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

export function useIsHidden(): boolean {
  return useSyncExternalStore(onVisibilityChange, () => document.hidden);
}

/** The page's one stream. A hidden tab holds none, since a browser allows only six connections to a server. */
export function useStream(store: SessionStore): void {
  const isHidden = useIsHidden();
  useEffect(() => (isHidden ? undefined : follow(store)), [store, isHidden]);
}
