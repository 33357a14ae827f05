import { X } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { FileDiffs } from "../changes/file-diffs.tsx";
import { useCommand } from "../data/commands.ts";
import { closeView } from "../data/navigation.ts";
import { useSessionStore } from "../data/session-context.ts";
import { titleOf } from "../tree/node-text.ts";
import { IconButton } from "../ui/button.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { BranchColumn } from "./branch-column.tsx";
import styles from "./compare.module.css";
import { partingOf } from "./parting.ts";
import { SettingsTable } from "./settings-table.tsx";
import { useSide } from "./use-side.ts";

const TABS = [
  { value: "messages", label: "Messages" },
  { value: "files", label: "Files, from A to B" },
] as const;

/** Two branches side by side, from the point where they part. Both nodes must be in the tree. */
export function Compare({ firstId, secondId }: { firstId: string; secondId: string }): ReactElement {
  const { nodes } = useSessionStore().state.getState().tree.current;
  const { shared, branches } = useMemo(() => partingOf(nodes, firstId, secondId), [nodes, firstId, secondId]);
  const first = useSide("A", firstId, branches[0]);
  const second = useSide("B", secondId, branches[1]);
  const [tab, setTab] = useState<"messages" | "files">("messages");
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  useCommand({ id: "compare.close", title: "Close the comparison", shortcut: "Escape", run: closeView });

  return (
    <section className={styles.compare} aria-label="Comparison">
      <div className={styles.heading}>
        <h2 ref={heading} tabIndex={-1}>
          Two branches
        </h2>
        <p className="truncate" title={shared?.preview}>
          {shared ? `part after ${titleOf(shared)}` : "part at the first message"}
        </p>
        <IconButton label="Close the comparison" icon={X} onClick={closeView} />
      </div>
      {first.run && second.run && <SettingsTable first={first.run} second={second.run} />}
      <Tabs label="What to compare" tabs={TABS} value={tab} onChange={(value) => setTab(value)}>
        {tab === "files" ? (
          <div className={styles.files}>
            <FileDiffs from={firstId} to={secondId} />
          </div>
        ) : (
          <div className={styles.columns}>
            {[first, second].map((side) => (
              <BranchColumn key={`${side.letter} ${side.leafId}`} side={side} fromId={shared?.id ?? null} />
            ))}
          </div>
        )}
      </Tabs>
    </section>
  );
}
