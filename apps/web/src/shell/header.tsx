import { Folder, PanelLeft, Search } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect } from "react";
import { IS_READER } from "../data/link.ts";
import { showOverlay } from "../data/overlays.ts";
import { useResends } from "../data/recording.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useIsWaiting, useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { useNextModel } from "../data/settings.ts";
import { useIsHidden } from "../data/stream.ts";
import { ModeButton } from "../permissions/mode-button.tsx";
import { useRecordingParts } from "../recording/index.ts";
import { IconButton } from "../ui/button.tsx";
import { lazyModule } from "../ui/lazy-module.ts";
import { Logo } from "../ui/logo.tsx";
import { AppMenu } from "./app-menu.tsx";
import styles from "./header.module.css";
import { ViewSwitch } from "./main-view.tsx";
import { useSessionListState } from "./session-list.tsx";

const POLL_MS = 3000;

const useMachineButton = lazyModule(() => import("../machines/machine-button.tsx"));

/** Names the session, and says when it waits for the user. A hidden tab has no stream, so during a run it polls. */
function useTabTitle(): void {
  const { data: overview, refetch } = useOverview();
  const isHidden = useIsHidden();
  const { sessionId } = useSessionStore();
  const waitsOnStream = useIsWaiting();
  const isPolling = isHidden && overview?.busy;
  const isWaiting = isHidden ? overview?.activeRuns.some((run) => run.status === "waiting") : waitsOnStream;

  useEffect(() => {
    if (!isHidden || !sessionId) return;
    void refetch();
    if (!isPolling) return;
    const timer = setInterval(refetch, POLL_MS);
    return () => clearInterval(timer);
  }, [sessionId, isHidden, isPolling, refetch]);

  useEffect(() => {
    document.title = [isWaiting && !IS_READER && "Waiting for you", overview?.title, "Coppice"]
      .filter(Boolean)
      .join(" · ");
  }, [isWaiting, overview]);
}

function PendingModel(): ReactElement | null {
  const { name, isPending } = useNextModel();
  if (!isPending) return null;
  return (
    <span className={`${styles.pending} truncate`} title={`The next run uses ${name}`}>
      Next: {name}
    </span>
  );
}

export function HeaderBar({ children }: { children: ReactNode }): ReactElement {
  const list = useSessionListState();
  return (
    <header className={styles.header}>
      {IS_READER ? (
        <span className={styles.logo}>
          <Logo size={18} />
        </span>
      ) : (
        <IconButton
          icon={PanelLeft}
          label="Session list"
          aria-expanded={list.isShown}
          onClick={() => list.setShown(!list.isShown)}
        />
      )}
      {children}
      <IconButton icon={Search} label="Command palette" onClick={() => showOverlay("palette")} />
      <AppMenu />
    </header>
  );
}

export function Header(): ReactElement {
  const { sessionId } = useSessionStore();
  const overview = useOverview().data;
  const info = useServerInfo();
  const place = sessionId ? overview : info;
  const recording = useRecordingParts();
  const resends = useResends();
  const showsMachine = !IS_READER && Boolean(sessionId ? overview?.machine : info?.hasMachines);
  const machines = useMachineButton(showsMachine);
  useTabTitle();

  return (
    <HeaderBar>
      <h1 className="truncate">{sessionId ? (overview?.title ?? "Session") : "New session"}</h1>
      {showsMachine && machines && <machines.MachineButton />}
      {place && !IS_READER && (place.workspace || !(resends || showsMachine)) && (
        <span
          className={styles.folder}
          data-managed={!place.workspace}
          title={info?.user ? undefined : (overview?.folder ?? place.workspace)}
        >
          <Folder />
          <span className={`${styles.path} truncate`}>
            <bdi>{place.workspace ?? "Managed workspace"}</bdi>
          </span>
        </span>
      )}
      {sessionId && !IS_READER && <PendingModel />}
      <ViewSwitch />
      {recording && !IS_READER && <recording.RecordingButton />}
      {!resends && !overview?.subagent && !IS_READER && <ModeButton />}
    </HeaderBar>
  );
}
