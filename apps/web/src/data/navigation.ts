import { create } from "zustand";

export type PaneName = "chat" | "tree" | "timeline" | "tools";

/** A thing the user pointed at, by every name that the pane knew for it. Each other pane shows what it recognises. */
export interface Selection {
  from: PaneName;
  entryId?: string;
  toolCallId?: string;
  runId?: string;
  seq?: number;
}

/** `/s/<id>` is a session, `/new` is none yet, and `/` leads to the latest. */
interface Place {
  sessionId: string | undefined;
  wantsLatest: boolean;
}

interface Navigation extends Place {
  selection: Selection | undefined;
  /** A new object each time the panes are to go to their end and follow it. */
  latestRequest: object;
  /** The one pane that a narrow window shows. */
  pane: PaneName;
}

function arrive(): Navigation {
  const { pathname } = location;
  const sessionId = pathname.match(/^\/s\/([^/]+)/)?.[1];
  return { sessionId, wantsLatest: pathname === "/", selection: undefined, latestRequest: {}, pane: "chat" };
}

export const useNavigation = create<Navigation>(arrive);

addEventListener("popstate", () => useNavigation.setState(arrive()));

export function urlOfSession(sessionId: string | undefined): string {
  return sessionId ? `/s/${sessionId}` : "/new";
}

/** With no id, opens the page for a new session, which the first message makes. */
export function openSession(sessionId: string | undefined, { replace = false } = {}): void {
  const url = urlOfSession(sessionId);
  history[replace || url === location.pathname ? "replaceState" : "pushState"](null, "", url);
  useNavigation.setState(arrive());
}

export function select(selection: Selection | undefined): void {
  useNavigation.setState({ selection });
}

export function showLatest(): void {
  useNavigation.setState({ selection: undefined, latestRequest: {} });
}

export function useLatestRequest(): object {
  return useNavigation((navigation) => navigation.latestRequest);
}

export function showPane(pane: PaneName): void {
  useNavigation.setState({ pane });
}

export function useSelection(): Selection | undefined {
  return useNavigation((navigation) => navigation.selection);
}
