import { create } from "zustand";
import { LINK_TOKEN } from "./link.ts";

export type PaneName = "chat" | "tree" | "timeline" | "tools";

type MainView = "chat" | "data" | "changes";

/** What the user selected, with every id that its pane knew. Each other pane uses the ids that it recognises. */
export interface Selection {
  /** The pane that need not scroll to it. */
  from?: PaneName;
  entryId?: string;
  toolCallId?: string;
  runId?: string;
  seq?: number;
  /** Words in the entry that a search found, or that an explanation quotes. */
  words?: string;
  /** The run whose explanation it is. */
  explanationOf?: string;
}

/** Two nodes whose branches are read side by side. The second is missing while the user picks it. */
interface Comparison {
  firstId: string;
  secondId?: string;
}

/** What is shown in place of the leaf, without moving it: `?node=ID`, `?compare=ID&with=ID` or `?forks=ID`. */
interface View {
  /** What the main column shows: `?view=changes`, or `?view=data` with `&file=<path>` or `&database=<name>` for a preview. */
  view?: MainView;
  file?: string;
  database?: string;
  /** The entry whose files the Data view shows in place of those on disk. */
  at?: string;
  viewedId?: string;
  comparison?: Comparison;
  forkId?: string;
}

/** `/s/<id>` is a session, `/new` is none yet, and `/` leads to the latest. */
interface Place extends View {
  sessionId: string | undefined;
  view: MainView;
  wantsLatest: boolean;
  /** Of `/experiments/<id>`. It is empty for their list, `/experiments`. */
  experimentId: string | undefined;
}

interface Navigation extends Place {
  selection: Selection | undefined;
  /** A new object each time the panes are to go to their end and follow it. */
  latestRequest: object;
  /** The one pane that a narrow window shows. */
  pane: PaneName;
}

function readPlace(): Place {
  const { pathname, search } = location;
  const sessionId = pathname.match(/^\/s\/([^/]+)/)?.[1];
  const query = new URLSearchParams(sessionId && search);
  const wanted = new URLSearchParams(search).get("view");
  const view = wanted === "data" || wanted === "changes" ? wanted : "chat";
  const firstId = query.get("compare");
  return {
    sessionId,
    view,
    file: query.get("file") || undefined,
    // A database can be previewed even with no session.
    database: new URLSearchParams(search).get("database") || undefined,
    at: query.get("at") || undefined,
    wantsLatest: pathname === "/",
    experimentId: pathname.match(/^\/experiments(?:\/|$)([^/]*)/)?.[1],
    viewedId: query.get("node") || undefined,
    forkId: query.get("forks") || undefined,
    comparison: firstId ? { firstId, secondId: query.get("with") || undefined } : undefined,
  };
}

function freshNavigation(): Navigation {
  return { ...readPlace(), selection: undefined, latestRequest: {}, pane: "chat" };
}

export const useNavigation = create<Navigation>(freshNavigation);

addEventListener("popstate", () => useNavigation.setState(freshNavigation()));

export function urlOfSession(
  sessionId: string | undefined,
  { view, file, database, at, viewedId, comparison, forkId }: View = {},
): string {
  const query = new URLSearchParams({
    ...(view === "data" && { view, ...(file && { file }), ...(database && { database }), ...(at && { at }) }),
    ...(view === "changes" && { view }),
    ...(viewedId && { node: viewedId }),
    ...(forkId && { forks: forkId }),
    ...(comparison && { compare: comparison.firstId }),
    ...(comparison?.secondId && { with: comparison.secondId }),
  }).toString();
  return `${sessionId ? `/s/${sessionId}` : "/new"}${query && `?${query}`}${LINK_TOKEN ? `#${LINK_TOKEN}` : ""}`;
}

function visit(url: string, replace: boolean): void {
  history[replace || url === location.pathname + location.search + location.hash ? "replaceState" : "pushState"](
    null,
    "",
    url,
  );
}

export function openUrl(url: string, replace = false): void {
  visit(url, replace);
  useNavigation.setState(freshNavigation());
}

/** With no id, opens their list. */
export function openExperiment(id?: string): void {
  openUrl(id ? `/experiments/${id}` : "/experiments");
}

/** With no id, opens the page for a new session, which the first message makes. */
export function openSession(sessionId: string | undefined, { replace = false } = {}): void {
  openUrl(urlOfSession(sessionId, replace ? { view: useNavigation.getState().view } : {}), replace);
}

/** For what follows an answer, which may come after the user has left its session. */
export function isSessionOpen(sessionId: string | undefined): boolean {
  return useNavigation.getState().sessionId === sessionId;
}

function openView(view: View, replace = false): void {
  const { sessionId, comparison } = useNavigation.getState();
  const wasPicking = comparison !== undefined && !comparison.secondId;
  visit(urlOfSession(sessionId, view), replace || wasPicking);
  useNavigation.setState(readPlace());
}

/** Shows the path to a node read-only. */
export function viewNode(viewedId: string, replace = false): void {
  openView({ viewedId }, replace);
}

export function compareNodes(firstId: string, secondId?: string): void {
  openView({ comparison: { firstId, secondId } });
  showPane(secondId ? "chat" : "tree");
}

export function showForks(forkId: string, { replace = false } = {}): void {
  openView({ forkId }, replace);
  showPane("chat");
}

/** Shows the leaf again, after a viewed node, a comparison or forks. */
export function closeView(): void {
  const { viewedId, comparison, forkId } = useNavigation.getState();
  if (viewedId || comparison || forkId) openView({});
}

export function useViewedId(): string | undefined {
  return useNavigation((navigation) => navigation.viewedId);
}

export function useComparison(): Comparison | undefined {
  return useNavigation((navigation) => navigation.comparison);
}

export function select(selection: Selection | undefined): void {
  useNavigation.setState({ selection });
}

export function showLatest(): void {
  closeView();
  useNavigation.setState({ selection: undefined, latestRequest: {} });
}

export function useLatestRequest(): object {
  return useNavigation((navigation) => navigation.latestRequest);
}

function switchView(shown: Pick<View, "view" | "file" | "database" | "at">): void {
  const place = useNavigation.getState();
  // Stepping through files leaves one entry in the history.
  visit(urlOfSession(place.sessionId, { ...place, ...shown }), Boolean(place.file && shown.file));
  useNavigation.setState({ ...readPlace(), pane: "chat" });
}

export function showData(file?: string): void {
  switchView({ view: "data", file, database: undefined });
}

export function showDatabase(database: string): void {
  switchView({ view: "data", file: undefined, database });
}

/** Shows the files as they were at an entry, or with none, as they are now. */
export function showFilesAt(at: string | undefined): void {
  switchView({ view: "data", at });
}

export function showChanges(): void {
  switchView({ view: "changes" });
}

export function showPane(pane: PaneName): void {
  if (pane === "chat" && useNavigation.getState().view !== "chat") switchView({ view: "chat" });
  else useNavigation.setState({ pane });
}

export function useSelection(): Selection | undefined {
  return useNavigation((navigation) => navigation.selection);
}
