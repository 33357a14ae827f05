import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { useCommand } from "../data/commands.ts";
import { SessionsPane } from "../sessions/sessions-pane.tsx";
import { Boundary } from "../ui/boundary.tsx";
import { Modal } from "../ui/modal.tsx";
import styles from "./layout.module.css";
import { useSessionListState } from "./session-list-state.ts";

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
