import { type ReactElement, useEffect, useState } from "react";
import { Chat } from "../chat/chat.tsx";
import { useNavigation } from "../data/navigation.ts";
import { SessionsPane } from "../sessions/sessions-pane.tsx";
import { TimelinePane } from "../timeline/timeline-pane.tsx";
import { ToolsPane } from "../tools/tools-pane.tsx";
import { TreePane } from "../tree/tree-pane.tsx";
import { Header } from "./header.tsx";
import styles from "./layout.module.css";
import { LostBanner } from "./lost-banner.tsx";
import { PaneSwitch } from "./pane-switch.tsx";
import { StatusBar } from "./status-bar.tsx";
import { Toast } from "./toast.tsx";

/** Below this width, as in the style sheet, the session list lies over the page. */
const hasDrawer = matchMedia("(width < 1100px)");

export function Layout(): ReactElement {
  const sessionId = useNavigation((navigation) => navigation.sessionId);
  const pane = useNavigation((navigation) => navigation.pane);
  const [showsSessions, setShowsSessions] = useState(!hasDrawer.matches);
  useEffect(() => {
    const fit = (): void => setShowsSessions(!hasDrawer.matches);
    hasDrawer.addEventListener("change", fit);
    const unsubscribe = useNavigation.subscribe(() => hasDrawer.matches && fit());
    return () => {
      hasDrawer.removeEventListener("change", fit);
      unsubscribe();
    };
  }, []);

  return (
    <div className={styles.layout}>
      {showsSessions && (
        <>
          <div className={styles.sessions}>
            <SessionsPane />
          </div>
          <button
            type="button"
            className={styles.scrim}
            aria-label="Close the session list"
            onClick={() => setShowsSessions(false)}
          />
        </>
      )}
      <main key={sessionId} className={styles.main}>
        <div className={styles.top}>
          <Header showsSessions={showsSessions} onToggleSessions={() => setShowsSessions(!showsSessions)} />
          <PaneSwitch />
          <LostBanner />
        </div>
        <div className={styles.chat} data-shown={pane === "chat"}>
          <Chat />
        </div>
        <div className={styles.side}>
          <div data-shown={pane === "tree"}>
            <TreePane />
          </div>
          <div data-shown={pane === "timeline"}>
            <TimelinePane />
          </div>
          <div data-shown={pane === "tools"}>
            <ToolsPane />
          </div>
        </div>
      </main>
      <StatusBar key={`status ${sessionId}`} />
      <Toast />
    </div>
  );
}
