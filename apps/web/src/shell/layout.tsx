import type { ReactElement } from "react";
import { useNavigation } from "../data/navigation.ts";
import { SessionCommands } from "../sessions/session-commands.tsx";
import styles from "./layout.module.css";
import { Overlays } from "./overlays.tsx";
import { Panes } from "./panes.tsx";
import { SessionList } from "./session-list.tsx";
import { StatusBar } from "./status-bar.tsx";
import { Toast } from "./toast.tsx";

export function Layout(): ReactElement {
  const sessionId = useNavigation((navigation) => navigation.sessionId);
  return (
    <div className={styles.layout}>
      <SessionList />
      <Panes key={sessionId} />
      <StatusBar key={`status ${sessionId}`} />
      <SessionCommands />
      <Overlays />
      <Toast />
    </div>
  );
}
