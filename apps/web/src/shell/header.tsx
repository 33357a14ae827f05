import { Folder, PanelLeft, Search } from "lucide-react";
import type { ReactElement } from "react";
import { showOverlay } from "../data/overlay.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { PendingModel } from "../models/model-button.tsx";
import { ModeButton } from "../permissions/mode-button.tsx";
import { IconButton } from "../ui/button.tsx";
import { AppMenu } from "./app-menu.tsx";
import styles from "./header.module.css";
import { ViewSwitch } from "./main-view.tsx";
import { useSessionListState } from "./session-list-state.ts";
import { useTabTitle } from "./use-tab-title.ts";

export function Header(): ReactElement {
  const list = useSessionListState();
  const { sessionId } = useSessionStore();
  const overview = useOverview().data;
  const info = useServerInfo();
  const place = sessionId ? overview : info;
  useTabTitle();

  return (
    <header className={styles.header}>
      <IconButton
        icon={PanelLeft}
        label="Session list"
        aria-expanded={list.isShown}
        onClick={() => list.setShown(!list.isShown)}
      />
      <h1 className="truncate">{sessionId ? (overview?.title ?? "Session") : "New session"}</h1>
      {place && (
        <span className={styles.folder} data-managed={!place.workspace} title={overview?.folder ?? place.workspace}>
          <Folder />
          <span className={`${styles.path} truncate`}>
            <bdi>{place.workspace ?? "Managed workspace"}</bdi>
          </span>
        </span>
      )}
      {sessionId && <PendingModel />}
      <ViewSwitch />
      <ModeButton />
      <IconButton icon={Search} label="Command palette" onClick={() => showOverlay("palette")} />
      <AppMenu />
    </header>
  );
}
