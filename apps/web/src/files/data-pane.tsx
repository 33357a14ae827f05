import { hasCode } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Database, History, RefreshCw, Upload } from "lucide-react";
import { lazy, type ReactElement, Suspense, useRef, useState } from "react";
import { openRestore } from "../data/files-dialog.ts";
import { IS_READER } from "../data/link.ts";
import { showData, showFilesAt, useNavigation } from "../data/navigation.ts";
import { ensureSession } from "../data/new-session.ts";
import { titleOf } from "../data/node-text.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useIsRunning, useNode, useSessionStore } from "../data/session-context.ts";
import { useIsReadOnly, useOverview } from "../data/session-queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FileInput, useDropZone } from "../ui/file-input.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./data-pane.module.css";
import { DatabaseList, useDatabases } from "./database-list.tsx";
import { DatabasePane } from "./database-pane.tsx";
import { FileList } from "./file-list.tsx";
import { useFiles, useStartsWithFiles } from "./file-list-query.ts";
import { FilePane } from "./file-pane.tsx";
import { uploadFiles } from "./upload.ts";
import { UploadList } from "./upload-list.tsx";

const AddDatabaseDialog = lazy(async () => ({
  default: (await import("./add-database-dialog.tsx")).AddDatabaseDialog,
}));

function uploadAndShow(files: File[]): void {
  uploadFiles(files, (sessionId, [path]) => {
    const place = useNavigation.getState();
    if (place.sessionId === sessionId && place.view === "data" && place.pane === "chat") showData(path);
  });
}

function NoFiles(): ReactElement {
  const { sessionId } = useSessionStore();
  const hasFolder = useStartsWithFiles();
  const open = useMutation({ mutationFn: ensureSession });
  return (
    <div className={styles.empty}>
      <h2>Drop files here</h2>
      <p>The agent can query Excel workbooks and CSV, TSV, JSON, Parquet and SQLite files.</p>
      {!sessionId && hasFolder && <Button onClick={() => open.mutate()}>Browse the folder</Button>}
    </div>
  );
}

function Browser({ at }: { at?: string }): ReactElement {
  const { sessionId } = useSessionStore();
  const { data, error, isLoading } = useFiles(at);
  const openPath = useNavigation((navigation) => navigation.file);
  const openName = useNavigation((navigation) => navigation.database);
  const { data: all = [] } = useDatabases();
  // Databases are not checkpointed, so none is shown with the files of a past entry.
  const databases = at ? [] : all;
  const files = data?.files ?? [];
  if (error || isLoading) return <Placeholder error={error}>Loading…</Placeholder>;
  if (at && !files.length) return <Placeholder>There were no files then.</Placeholder>;
  if (IS_READER && !files.length) return <Placeholder>This link shows no files.</Placeholder>;
  if (!files.length && !databases.length) return <NoFiles />;
  const file = files.find(({ path }) => path === openPath);
  const database = databases.find(({ name }) => name === openName);
  return (
    <div className={styles.browser} data-has-file={Boolean(file ?? database)}>
      <div className={styles.lists}>
        {databases.length > 0 && <DatabaseList databases={databases} openName={openName} />}
        {files.length ? <FileList files={files} openPath={openPath} /> : <NoFiles />}
      </div>
      <div className={styles.preview}>
        {database ? (
          <DatabasePane key={database.name} database={database} />
        ) : file && sessionId ? (
          <FilePane key={file.path} sessionId={sessionId} file={file} at={at} />
        ) : (
          <Placeholder>
            {openPath
              ? `${openPath} is not among the files.`
              : `Pick a ${databases.length ? "database or a " : ""}file to preview it.`}
          </Placeholder>
        )}
      </div>
    </div>
  );
}

function CurrentFiles(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const { data: listed, error, refetch } = useFiles();
  const isAway = hasCode(error, "machine_unreachable");
  const data = isAway ? undefined : listed;
  // Checkpoints are on the server, so they can be read while the machine is away.
  const leafId = useOverview().data?.leafId;
  const storedAt = (isAway && leafId) || undefined;
  const picker = useRef<HTMLInputElement>(null);
  const [isAdding, setIsAdding] = useState(false);
  const canUpload = !useIsReadOnly();
  const dropZone = useDropZone(uploadAndShow);
  return (
    <section className={styles.view} aria-label="Data" {...(canUpload && dropZone)}>
      <div className={styles.top}>
        <div className={styles.bar}>
          <span className="truncate">
            {data && formatCount(data.files.length, "file")}
            {data?.isComplete === false && ", and more that lie too deep to list"}
          </span>
          {data && <IconButton icon={RefreshCw} label="Refresh the files" onClick={() => void refetch()} />}
          {isAdministrator && (
            <Button icon={Database} onClick={() => setIsAdding(true)}>
              Add a database
            </Button>
          )}
          {canUpload && (
            <Button icon={Upload} onClick={() => picker.current?.click()}>
              Upload files
            </Button>
          )}
          <FileInput ref={picker} onFiles={uploadAndShow} />
        </div>
        {storedAt && (
          <Notice tone="warning" title="As of the last checkpoint.">
            {error?.message}
          </Notice>
        )}
        <UploadList />
      </div>
      <Browser at={storedAt} />
      <Suspense>{isAdding && <AddDatabaseDialog onClose={() => setIsAdding(false)} />}</Suspense>
    </section>
  );
}

function PastFilesBar({ at }: { at: string }): ReactElement {
  const node = useNode(at);
  const isReadOnly = useIsReadOnly();
  const isRunning = useIsRunning();
  return (
    <div className={styles.bar}>
      <span className="truncate">Read-only, as they were at {node ? titleOf(node) : "an earlier node"}</span>
      {node && !isReadOnly && (
        <IconButton icon={History} label="Restore these files" disabled={isRunning} onClick={() => openRestore(at)} />
      )}
      <Button onClick={() => showFilesAt(undefined)}>Show current files</Button>
    </div>
  );
}

export function DataPane(): ReactElement {
  const at = useNavigation((navigation) => navigation.at);
  if (!at) return <CurrentFiles />;
  return (
    <section className={styles.view} aria-label="Data">
      <div className={styles.top}>
        <PastFilesBar at={at} />
      </div>
      <Browser at={at} />
    </section>
  );
}
