import { Cpu, Folder, PanelLeft } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { useModelName } from "../data/path.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { IconButton } from "../ui/button.tsx";
import styles from "./header.module.css";

interface HeaderProps {
  showsSessions: boolean;
  onToggleSessions(): void;
}

export function Header({ showsSessions, onToggleSessions }: HeaderProps): ReactElement {
  const { sessionId } = useSessionStore();
  const overview = useOverview().data;
  const info = useServerInfo();
  const model = useModelName();
  const place = sessionId ? overview : info;

  useEffect(() => {
    document.title = overview ? `${overview.title} · Coppice` : "Coppice";
  }, [overview]);

  return (
    <header className={styles.header}>
      <IconButton icon={PanelLeft} label="Session list" aria-expanded={showsSessions} onClick={onToggleSessions} />
      <h1 className="truncate">{sessionId ? (overview?.title ?? "Session") : "New session"}</h1>
      <div className={styles.facts}>
        {place && (
          <span className={styles.fact} title={overview?.folder ?? place.workspace}>
            <Folder />
            <span className={`${styles.path} truncate`}>
              <bdi>{place.workspace ?? "Managed workspace"}</bdi>
            </span>
          </span>
        )}
        {model && (
          <span className={styles.fact} title={`Model: ${model}`}>
            <Cpu />
            <span className="truncate">{model}</span>
          </span>
        )}
      </div>
    </header>
  );
}
