import { FlaskConical } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { openExperiment, useNavigation } from "../data/navigation.ts";
import { SessionsPane } from "../sessions/sessions-pane.tsx";
import { Boundary } from "../ui/boundary.tsx";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Modal } from "../ui/dialog.tsx";
import { useMediaQuery } from "../ui/media-query.ts";
import styles from "./app.module.css";
import { usePreferences } from "./preferences.ts";

interface SessionListState {
  /** The window is so narrow that the list lies over the page. */
  isDrawer: boolean;
  isShown: boolean;
  setShown(isShown: boolean): void;
}

const useDrawer = create(() => ({ isOpen: false }));

useNavigation.subscribe((now, before) => {
  if (now.latestRequest !== before.latestRequest || now.sessionId !== before.sessionId)
    useDrawer.setState({ isOpen: false });
});

export function useSessionListState(): SessionListState {
  const isDrawer = useMediaQuery("(width < 1100px)");
  const { isOpen } = useDrawer();
  const showsSessions = usePreferences((preferences) => preferences.showsSessions);
  return isDrawer
    ? { isDrawer, isShown: isOpen, setShown: (isOpen) => useDrawer.setState({ isOpen }) }
    : { isDrawer, isShown: showsSessions, setShown: (showsSessions) => usePreferences.setState({ showsSessions }) };
}

/** The sessions: beside the panes, or in a drawer over them. */
export function SessionList(): ReactElement | null {
  const { isDrawer, isShown, setShown } = useSessionListState();
  const holder = useRef<HTMLDivElement>(null);
  useCommand({
    id: "sessions.toggle",
    title: "Show or hide the session list",
    shortcut: "g b",
    run: () => setShown(!isShown),
  });
  useCommand({
    id: "sessions.search",
    title: "Search sessions",
    shortcut: "g s",
    run() {
      flushSync(() => setShown(true));
      holder.current?.querySelector("input")?.focus();
    },
  });
  if (!isShown) return null;
  const list = (
    <div ref={holder} className={styles.sessions}>
      <Boundary name="The session list">
        <SessionsPane />
      </Boundary>
      <Button variant="quiet" icon={FlaskConical} onClick={() => openExperiment()}>
        Experiments
      </Button>
    </div>
  );
  return isDrawer ? (
    <Modal className={styles.drawer} label="Session list" onClose={() => setShown(false)}>
      {list}
    </Modal>
  ) : (
    list
  );
}
