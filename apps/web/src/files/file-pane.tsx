import { artifactKindOf, isSqlitePath, isTablePath, isWorkbookPath, type WorkspaceFile } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { AtSign, Text, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { client } from "../data/api.ts";
import { focusMessageBox, insertMentions } from "../data/drafts.ts";
import { showData } from "../data/navigation.ts";
import { IconButton } from "../ui/button.tsx";
import { formatBytes } from "../ui/format.ts";
import { Placeholder } from "../ui/pane.tsx";
import { DownloadLink } from "./download-link.tsx";
import styles from "./file-pane.module.css";
import { FilePreview } from "./file-preview.tsx";
import { PREVIEW_ROWS, TablePreview } from "./table-preview.tsx";

const PREVIEW_BYTES = 256 * 1024;

interface FileProps {
  sessionId: string;
  file: WorkspaceFile;
  /** The entry whose version to show. */
  at?: string;
}

function hasText(tablePath: string): boolean {
  return !/\.parquet$/i.test(tablePath) && !isWorkbookPath(tablePath) && !isSqlitePath(tablePath);
}

/** Reads no more of a file than is shown. */
async function readHead(url: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body)
    throw new Error(`The file cannot be read: the server answered ${response.status}.`);
  const reader = response.body.getReader();
  let head = new Blob();
  while (head.size < PREVIEW_BYTES) {
    const { done, value } = await reader.read();
    if (done) break;
    head = new Blob([head, value]);
  }
  await reader.cancel();
  const bytes = await head.slice(0, PREVIEW_BYTES).arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: head.size >= PREVIEW_BYTES });
  } catch {
    // Not UTF-8, so assume Excel's plain CSV encoding, as a query does.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function TextPreview({ sessionId: id, file, at }: FileProps): ReactElement {
  const { data: text, error } = useQuery({
    queryKey: ["text preview", id, file, at],
    queryFn: ({ signal }) => readHead(client.url("readFile", { id, path: file.path, query: { at } }), signal),
  });
  if (text === undefined) return <Placeholder error={error}>Loading…</Placeholder>;
  if (!text) return <Placeholder>This file is empty.</Placeholder>;
  if (text.includes("\0")) return <Placeholder>This file has no preview. Download it to open it.</Placeholder>;
  return (
    <div>
      {file.size > PREVIEW_BYTES && (
        <p className={styles.note}>This is the start of {formatBytes(file.size)}. Download the file for the rest.</p>
      )}
      <CodeBlock code={text} language={file.path.split(/[./]/).at(-1)?.toLowerCase()} isBare />
    </div>
  );
}

function RichPreview({ sessionId, file, at }: FileProps): ReactElement {
  return <FilePreview sessionId={sessionId} path={file.path} at={at} version={file.modifiedAt} />;
}

function FileTables(props: FileProps): ReactElement {
  const { sessionId: id, file, at } = props;
  const isDatabase = isSqlitePath(file.path);
  return (
    <TablePreview
      parts={isDatabase ? "Tables" : "Sheets"}
      previewOf={(sheet) => ({
        queryKey: ["table preview", id, file, at, sheet],
        queryFn: ({ signal }) =>
          client.call("previewTable", { id, query: { path: file.path, sheet, limit: PREVIEW_ROWS, at }, signal }),
        // A database's newest rows may be in its log, while the file itself stays the same.
        ...(isDatabase && { gcTime: 0 }),
      })}
      renderFailure={(error) => (
        <>
          <p className={styles.note}>{error.message}</p>
          {hasText(file.path) && <TextPreview {...props} />}
        </>
      )}
    />
  );
}

/** The previews are keyed by the file's size and time, so they follow its changes. */
export function FilePane(props: FileProps): ReactElement {
  const {
    sessionId,
    file: { path },
    at,
  } = props;
  const isTable = isTablePath(path) || isSqlitePath(path);
  const hasTwoForms = (isTable && hasText(path)) || artifactKindOf(path) === "report";
  // Most JSON files in a folder are settings, not rows.
  const [isText, setIsText] = useState(/\.json$/i.test(path) && props.file.size < 4096);
  const Preview = isText ? TextPreview : isTable ? FileTables : artifactKindOf(path) ? RichPreview : TextPreview;

  function mention(): void {
    insertMentions(sessionId, [path]);
    focusMessageBox();
  }

  return (
    <>
      <div className={styles.heading}>
        <h2 className="truncate" title={path}>
          {path}
        </h2>
        {hasTwoForms && (
          <IconButton
            icon={Text}
            label="Show as text"
            aria-pressed={isText}
            variant={isText ? "plain" : "quiet"}
            onClick={() => setIsText(!isText)}
          />
        )}
        {!at && <IconButton icon={AtSign} label="Mention in the chat" onClick={mention} />}
        <DownloadLink sessionId={sessionId} path={path} at={at} />
        <IconButton icon={X} label="Close the file" onClick={() => showData()} />
      </div>
      <div className={styles.content}>
        <Preview {...props} />
      </div>
    </>
  );
}
