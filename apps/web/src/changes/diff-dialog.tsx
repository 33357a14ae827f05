import { History, X } from "lucide-react";
import type { ReactElement } from "react";
import { useIsRunning } from "../data/session-context.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Modal } from "../ui/modal.tsx";
import styles from "./changes-view.module.css";
import { FileDiffs } from "./file-diffs.tsx";
import { openRestore, type Span } from "./open-dialog.ts";

export function DiffDialog({ span, onClose }: { span: Span; onClose(): void }): ReactElement {
  const isRunning = useIsRunning();
  const { from } = span;
  return (
    <Modal className={styles.dialog} label="Changed files" onClose={onClose}>
      <div className={styles.bar}>
        <h2>Changed files</h2>
        {from && (
          <Button icon={History} disabled={isRunning} onClick={() => openRestore(from)}>
            Restore to before…
          </Button>
        )}
        <IconButton icon={X} label="Close" data-takes-focus onClick={onClose} />
      </div>
      <div className={styles.content}>
        <FileDiffs {...span} />
      </div>
    </Modal>
  );
}
