import { History } from "lucide-react";
import type { ReactElement } from "react";
import { openRestore } from "../changes/open-dialog.ts";
import { showFilesAt } from "../data/navigation.ts";
import { useIsRunning, useSession } from "../data/session-context.ts";
import { titleOf } from "../tree/node-text.ts";
import { Button, IconButton } from "../ui/button.tsx";
import styles from "./data-pane.module.css";

export function PastFilesBar({ at }: { at: string }): ReactElement {
  const node = useSession((state) => state.tree.current.nodes.get(at));
  const isRunning = useIsRunning();
  return (
    <div className={styles.bar}>
      <span className="truncate">Read-only, as they were at {node ? titleOf(node) : "an earlier node"}</span>
      {node && (
        <IconButton icon={History} label="Restore these files" disabled={isRunning} onClick={() => openRestore(at)} />
      )}
      <Button onClick={() => showFilesAt(undefined)}>Show current files</Button>
    </div>
  );
}
