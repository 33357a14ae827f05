import { lazy, type ReactElement, Suspense } from "react";
import { FilesDialogs } from "../changes/files-dialogs.tsx";
import { FilesNotices } from "../changes/files-notices.tsx";
import { useDiskOnFocus } from "../data/disk-query.ts";
import { showChanges, showData, showPane, useNavigation } from "../data/navigation.ts";
import { useIsWaiting } from "../data/session-context.ts";
import { Boundary } from "../ui/boundary.tsx";
import { useCommand } from "../ui/commands.ts";
import { ChatView } from "./chat-view.tsx";
import styles from "./main-view.module.css";

const DataPane = lazy(async () => ({ default: (await import("../files/data-pane.tsx")).DataPane }));
const ChangesView = lazy(async () => ({ default: (await import("../changes/changes-view.tsx")).ChangesView }));

/** The buttons for what the main column shows. Only in a narrow window does another pane hide it. */
export function ViewButtons({ isNarrow = false }: { isNarrow?: boolean }): ReactElement {
  const shown = useNavigation(({ pane, view }) => (!isNarrow || pane === "chat") && view);
  const isWaiting = useIsWaiting();
  return (
    <>
      <button type="button" aria-pressed={shown === "chat"} onClick={() => showPane("chat")}>
        Chat
        {isWaiting && shown !== "chat" && <i className={styles.waiting} role="img" aria-label="waits for you" />}
      </button>
      <button type="button" aria-pressed={shown === "data"} onClick={() => showData()}>
        Data
      </button>
      <button type="button" aria-pressed={shown === "changes"} onClick={showChanges}>
        Changes
      </button>
    </>
  );
}

export function ViewSwitch(): ReactElement {
  return (
    <nav className={styles.switch} aria-label="Views">
      <ViewButtons />
    </nav>
  );
}

/** The chat stays mounted under another view, so it keeps its place and its queue goes on. */
export function MainView(): ReactElement {
  const view = useNavigation((navigation) => navigation.view);
  useDiskOnFocus();
  useCommand({
    id: "view.data",
    title: "Go to the data: upload and preview files",
    shortcut: "g d",
    run: () => showData(),
  });
  useCommand({ id: "view.changes", title: "Go to the changes: this branch's diff", shortcut: "g v", run: showChanges });
  return (
    <div className={styles.views}>
      <div data-shown={view === "chat"}>
        <ChatView />
      </div>
      {view !== "chat" && (
        <div key={view} className={styles.other}>
          <Boundary name={`The ${view === "data" ? "Data" : "Changes"} view`}>
            <Suspense>{view === "data" ? <DataPane /> : <ChangesView />}</Suspense>
          </Boundary>
          <div className={styles.notices}>
            <FilesNotices />
          </div>
        </div>
      )}
      <FilesDialogs />
    </div>
  );
}
