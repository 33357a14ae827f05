import { Unplug } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { flushSync } from "react-dom";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { useIsLost } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { type PaneName, showPane, useNavigation } from "../data/navigation.ts";
import { ForkContext, SidePaneContext } from "../data/session-context.ts";
import { useForkView, useHidesSide } from "../forks/fork-view.ts";
import { TimelinePane } from "../timeline/timeline-pane.tsx";
import { ToolsPane } from "../tools/tools-pane.tsx";
import { TreePane } from "../tree/tree-pane.tsx";
import { Boundary } from "../ui/boundary.tsx";
import { useCommand } from "../ui/commands.ts";
import { useMediaQuery } from "../ui/media-query.ts";
import { Notice } from "../ui/notice.tsx";
import { Header } from "./header.tsx";
import { MainView, ViewButtons } from "./main-view.tsx";
import styles from "./panes.module.css";

const NAMES: Record<PaneName, string> = {
  chat: "chat",
  tree: "session tree",
  timeline: "timeline",
  tools: "tool list",
};

/** `entry` selects what takes the focus in the pane. */
function useGoToCommand(pane: PaneName, shortcut: string, entry: string): void {
  useCommand({
    id: `pane.${pane}`,
    title: `Go to the ${NAMES[pane]}`,
    shortcut,
    run() {
      flushSync(() => showPane(pane));
      const slot = document.querySelector<HTMLElement>(`[data-pane=${pane}]`);
      (slot?.querySelector<HTMLElement>(entry) ?? slot)?.focus();
    },
  });
}

function Slot({ pane, children }: { pane: PaneName; children: ReactNode }): ReactElement {
  const isShown = useNavigation((navigation) => navigation.pane === pane);
  return (
    <div className={styles.slot} tabIndex={-1} data-pane={pane} data-shown={isShown}>
      <SidePaneContext value={pane !== "chat"}>
        <Boundary name={`The ${NAMES[pane]}`}>{children}</Boundary>
      </SidePaneContext>
    </div>
  );
}

const PANES: [PaneName, string][] = [
  ["tree", "Tree"],
  ["timeline", "Timeline"],
  ["tools", "Tools"],
];

/** Shown only in a window too narrow for all panes at once. */
function PaneSwitch(): ReactElement {
  const shown = useNavigation((navigation) => navigation.pane);
  return (
    <nav className={styles.switch} aria-label="Panes">
      <ViewButtons isNarrow />
      {PANES.filter(([pane]) => !IS_READER || pane !== "tools").map(([pane, label]) => (
        <button key={pane} type="button" aria-pressed={pane === shown} onClick={() => showPane(pane)}>
          {label}
        </button>
      ))}
    </nav>
  );
}

export function LostBanner(): ReactElement | null {
  if (!useIsLost()) return null;
  return (
    <div className={styles.banner}>
      <Notice tone="danger" icon={Unplug} title="Lost the server.">
        The page will pick up by itself once it is back.
      </Notice>
    </div>
  );
}

/** A narrow window shows the same elements one at a time, so turning a phone loses nothing. */
export function Panes(): ReactElement {
  const isNarrow = useMediaQuery("(width < 760px)");
  const columns = useDefaultLayout({ id: "coppice.columns", onlySaveAfterUserInteractions: true });
  const rows = useDefaultLayout({
    id: IS_READER ? "coppice.readerRows" : "coppice.rows",
    onlySaveAfterUserInteractions: true,
  });
  useGoToCommand("chat", "g c", "textarea[aria-label=Message]");
  useGoToCommand("timeline", "g l", "[data-index] button:not([tabindex='-1'])");
  useGoToCommand("tools", "g o", "button");
  const hidesSide = useHidesSide();
  const chosenRunId = useForkView((view) => view.chosenRunId);
  const top = (
    <div>
      <Header />
      <PaneSwitch />
      <LostBanner />
    </div>
  );
  return (
    <main className={styles.main}>
      {isNarrow && top}
      <div className={styles.panes} data-side-hidden={hidesSide && !isNarrow}>
        <Group disabled={isNarrow} defaultLayout={columns.defaultLayout} onLayoutChanged={columns.onLayoutChanged}>
          <Panel id="conversation" className={styles.column} minSize="30%">
            {!isNarrow && top}
            <Slot pane="chat">
              <MainView />
            </Slot>
          </Panel>
          <Separator className={styles.separator} aria-label="Resize the chat" />
          <Panel id="side" defaultSize="40%" minSize={isNarrow ? 0 : 300}>
            <Group
              orientation="vertical"
              disabled={isNarrow}
              defaultLayout={rows.defaultLayout}
              onLayoutChanged={rows.onLayoutChanged}
            >
              <Panel id="tree" className={styles.column} defaultSize="32%" minSize={34}>
                <Slot pane="tree">
                  <TreePane />
                </Slot>
              </Panel>
              <Separator className={styles.separator} aria-label="Resize the tree" />
              <Panel id="timeline" className={styles.column} minSize={34}>
                <Slot pane="timeline">
                  <ForkContext value={chosenRunId}>
                    <TimelinePane />
                  </ForkContext>
                </Slot>
              </Panel>
              {!IS_READER && (
                <>
                  <Separator className={styles.separator} aria-label="Resize the tool list" />
                  <Panel id="tools" className={styles.column} defaultSize="25%" minSize={34}>
                    <Slot pane="tools">
                      <ToolsPane />
                    </Slot>
                  </Panel>
                </>
              )}
            </Group>
          </Panel>
        </Group>
      </div>
    </main>
  );
}
