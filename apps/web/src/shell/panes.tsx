import { type ReactElement, type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { Chat } from "../chat/chat.tsx";
import { useCommand } from "../data/commands.ts";
import { type PaneName, showPane, useNavigation } from "../data/navigation.ts";
import { TimelinePane } from "../timeline/timeline-pane.tsx";
import { ToolsPane } from "../tools/tools-pane.tsx";
import { TreePane } from "../tree/tree-pane.tsx";
import { Boundary } from "../ui/boundary.tsx";
import { useMediaQuery } from "../ui/media-query.ts";
import { Header } from "./header.tsx";
import { LostBanner } from "./lost-banner.tsx";
import { PaneSwitch } from "./pane-switch.tsx";
import styles from "./panes.module.css";

/** `entry` is what takes the focus when the user goes to the pane. */
const PANES: Record<PaneName, { name: string; shortcut: string; entry: string }> = {
  chat: { name: "chat", shortcut: "g c", entry: "textarea" },
  tree: { name: "session tree", shortcut: "g t", entry: "[role=tree][tabindex='0'], [role=treeitem][tabindex='0']" },
  timeline: { name: "timeline", shortcut: "g l", entry: "[data-index] button" },
  tools: { name: "tool list", shortcut: "g o", entry: "button" },
};

function Slot({ pane, children }: { pane: PaneName; children: ReactNode }): ReactElement {
  const { name, shortcut, entry } = PANES[pane];
  const isShown = useNavigation((navigation) => navigation.pane === pane);
  const slot = useRef<HTMLDivElement>(null);
  useCommand({
    id: `pane.${pane}`,
    title: `Go to the ${name}`,
    shortcut,
    run() {
      flushSync(() => showPane(pane));
      (slot.current?.querySelector<HTMLElement>(entry) ?? slot.current)?.focus();
    },
  });
  return (
    <div ref={slot} className={styles.slot} tabIndex={-1} data-pane={pane} data-shown={isShown}>
      <Boundary name={`The ${name}`}>{children}</Boundary>
    </div>
  );
}

/** A narrow window shows the same elements one at a time, so turning a phone loses nothing. */
export function Panes(): ReactElement {
  const isNarrow = useMediaQuery("(width < 760px)");
  const columns = useDefaultLayout({ id: "coppice.columns", onlySaveAfterUserInteractions: true });
  const rows = useDefaultLayout({ id: "coppice.rows", onlySaveAfterUserInteractions: true });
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
      <div className={styles.panes}>
        <Group disabled={isNarrow} defaultLayout={columns.defaultLayout} onLayoutChanged={columns.onLayoutChanged}>
          <Panel id="conversation" className={styles.column} minSize="30%">
            {!isNarrow && top}
            <Slot pane="chat">
              <Chat />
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
                  <TimelinePane />
                </Slot>
              </Panel>
              <Separator className={styles.separator} aria-label="Resize the tool list" />
              <Panel id="tools" className={styles.column} defaultSize="25%" minSize={34}>
                <Slot pane="tools">
                  <ToolsPane />
                </Slot>
              </Panel>
            </Group>
          </Panel>
        </Group>
      </div>
    </main>
  );
}
