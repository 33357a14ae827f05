import { artifactKindOf, isSqlitePath, isTablePath, type WorkspaceFile } from "@coppice/protocol";
import { ChartColumn, Database, File, Image, type LucideIcon, Table2 } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useDeferredValue, useMemo, useState } from "react";
import { showData } from "../data/navigation.ts";
import { formatBytes } from "../ui/format.ts";
import { isComposing } from "../ui/keyboard.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import styles from "./file-list.module.css";
import { matchFiles } from "./file-list-query.ts";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function iconOf(path: string): LucideIcon {
  if (isTablePath(path)) return Table2;
  if (isSqlitePath(path)) return Database;
  const kind = artifactKindOf(path);
  return kind === "image" ? Image : kind === "report" ? ChartColumn : File;
}

function FileRow({ file: { path, size }, isOpen }: { file: WorkspaceFile; isOpen: boolean }): ReactElement {
  const Icon = iconOf(path);
  const nameStart = path.lastIndexOf("/") + 1;
  return (
    <button
      type="button"
      className={styles.file}
      title={path}
      aria-current={isOpen}
      data-selected={isOpen}
      onClick={() => showData(path)}
    >
      <Icon />
      <span className="truncate">{path.slice(nameStart)}</span>{" "}
      <span className={`${styles.folder} truncate`}>{path.slice(0, nameStart)}</span>{" "}
      <span className={styles.size}>{formatBytes(size)}</span>
    </button>
  );
}

export function FileList({ files, openPath }: { files: readonly WorkspaceFile[]; openPath?: string }): ReactElement {
  const [filter, setFilter] = useState("");
  const settled = useDeferredValue(filter);
  const rows = useMemo(() => matchFiles(files, settled).map((file) => ({ key: file.path, file })), [files, settled]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || isComposing(event)) return;
    event.preventDefault();
    const next = rows[rows.findIndex(({ key }) => key === openPath) + step];
    if (next) showData(next.key);
  }

  return (
    <nav className={styles.list} aria-label="Files" onKeyDown={onKeyDown}>
      <input
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      {rows.length ? (
        <VirtualList rows={rows} rowHeight={26} reveal={{ cause: openPath, matches: ({ key }) => key === openPath }}>
          {({ file }) => <FileRow file={file} isOpen={file.path === openPath} />}
        </VirtualList>
      ) : (
        <Placeholder>No file matches.</Placeholder>
      )}
    </nav>
  );
}
