import { artifactKindOf, isTablePath, type WorkspaceFile } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { AtSign, Text, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { FilePreview } from "../artifacts/file-preview.tsx";
import { insertMentions } from "../composer/mentions.ts";
import { CodeBlock } from "../content/code-block.tsx";
import { TableView } from "../content/table-view.tsx";
import { client } from "../data/api.ts";
import { focusBox } from "../data/drafts.ts";
import { showData } from "../data/navigation.ts";
import { IconButton } from "../ui/button.tsx";
import { formatBytes } from "../ui/format.ts";
import { Placeholder } from "../ui/pane.tsx";
import { DownloadLink } from "./download-link.tsx";
import styles from "./file-pane.module.css";

const PREVIEW_BYTES = 256 * 1024;
const PREVIEW_ROWS = 500;

interface FileProps {
  sessionId: string;
  file: WorkspaceFile;
  /** The entry whose version to show. */
  at?: string;
}

/** Reads no more of a file than is shown. */
async function readHead(url: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body)
    throw new Error(`The file cannot be read: the server answered ${response.status}.`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (text.length < PREVIEW_BYTES) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  await reader.cancel();
  return text.slice(0, PREVIEW_BYTES);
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
      {text.length === PREVIEW_BYTES && (
        <p className={styles.note}>This is the start of {formatBytes(file.size)}. Download the file for the rest.</p>
      )}
      <CodeBlock code={text} language={file.path.split(/[./]/).at(-1)?.toLowerCase()} isBare />
    </div>
  );
}

function RichPreview({ sessionId, file, at }: FileProps): ReactElement {
  return <FilePreview sessionId={sessionId} path={file.path} at={at} version={file.modifiedAt} />;
}

function TablePreview({ sessionId: id, file, at }: FileProps): ReactElement {
  const { data: table, error } = useQuery({
    queryKey: ["table preview", id, file, at],
    queryFn: ({ signal }) =>
      client.call("previewTable", { id, query: { path: file.path, limit: PREVIEW_ROWS, at }, signal }),
  });
  if (table) return <TableView table={table} />;
  if (!error) return <Placeholder>Reading the table…</Placeholder>;
  return (
    <>
      <p className={styles.note}>{error.message}</p>
      <TextPreview sessionId={id} file={file} at={at} />
    </>
  );
}

/** The previews are keyed by the file's size and time, so they follow its changes. */
export function FilePane(props: FileProps): ReactElement {
  const {
    sessionId,
    file: { path },
    at,
  } = props;
  const isTable = isTablePath(path);
  const hasTwoForms = (isTable && !/\.parquet$/i.test(path)) || artifactKindOf(path) === "report";
  // Most JSON files in a folder are settings, not rows.
  const [isText, setIsText] = useState(/\.json$/i.test(path) && props.file.size < 4096);
  const Preview = isText ? TextPreview : isTable ? TablePreview : artifactKindOf(path) ? RichPreview : TextPreview;

  function mention(): void {
    insertMentions(sessionId, [path]);
    focusBox();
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
