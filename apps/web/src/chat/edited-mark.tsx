import type { MessageEntry } from "@coppice/protocol";
import { Pencil } from "lucide-react";
import type { ReactElement } from "react";
import styles from "./messages.module.css";

export function EditedMark({ entry }: { entry: MessageEntry }): ReactElement | null {
  if (!entry.editedFrom) return null;
  return (
    <p className={styles.mark}>
      <Pencil /> Edited by you
    </p>
  );
}
