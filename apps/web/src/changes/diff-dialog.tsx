import { History, X } from "lucide-react";
import type { ReactElement } from "react";
import { type DiffRange, openRestore } from "../data/files-dialog.ts";
import { useIsRunning } from "../data/session-context.ts";
import { useIsReadOnly } from "../data/session-queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Modal } from "../ui/dialog.tsx";
import styles from "./changes-view.module.css";
import { FileDiffs } from "./file-diffs.tsx";

export function DiffDialog({ range, onClose }: { range: DiffRange; onClose(): void }): ReactElement {
  const isRunning = useIsRunning();
  const isReadOnly = useIsReadOnly();
  const { from, later } = range;
  const title = later ? "Changed outside a run, after this node" : "Changed files";
  return (
    <Modal className={styles.dialog} label={title} onClose={onClose}>
      <div className={styles.bar}>
        <h2>{title}</h2>
        {from && !later && !isReadOnly && (
          <Button icon={History} disabled={isRunning} onClick={() => openRestore(from)}>
            Restore to before…
          </Button>
        )}
        <IconButton icon={X} label="Close" data-takes-focus onClick={onClose} />
      </div>
      <div className={styles.content}>
        <FileDiffs {...range} />
      </div>
    </Modal>
  );
}
