import type { Upload } from "@coppice/protocol";
import { Paperclip, Table2 } from "lucide-react";
import type { ReactElement } from "react";
import { formatBytes, formatCount } from "../ui/format.ts";
import styles from "./upload-chips.module.css";

const MOST_CHIPS = 8;

/** The uploads that the model was told of with a message. */
export function UploadChips({ uploads }: { uploads: readonly Upload[] }): ReactElement {
  return (
    <ul className={styles.chips} aria-label="Uploads">
      {uploads.slice(0, MOST_CHIPS).map(({ path, size, table, note }) => (
        <li key={path} title={[path, note].filter(Boolean).join("\n")}>
          {table ? <Table2 /> : <Paperclip />}
          <span className={styles.name}>{path}</span>
          {table?.rowCount === undefined ? formatBytes(size) : formatCount(table.rowCount, "row")}
        </li>
      ))}
      {uploads.length > MOST_CHIPS && <li>{uploads.length - MOST_CHIPS} more</li>}
    </ul>
  );
}
