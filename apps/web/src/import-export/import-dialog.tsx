import { Fragment, type ReactElement, useRef } from "react";
import { openImport, useImportRequest } from "../data/overlays.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { FileInput, useDropZone } from "../ui/file-input.tsx";
import styles from "./import-export.module.css";
import { ImportProgress } from "./import-progress.tsx";

const SOURCES = [
  ["Claude Code", "~/.claude/projects"],
  ["Codex", "~/.codex/sessions"],
  ["pi", "~/.pi/agent/sessions"],
  ["ChatGPT", "The export's zip, or conversations.json"],
  ["Coppice", "A bundle, or a JSONL export"],
  ["OpenAI messages", "JSON or JSONL"],
];

interface StepProps {
  files: readonly File[];
  onClose(): void;
}

function ChooseFiles({ onClose }: Pick<StepProps, "onClose">): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const importFiles = (files: File[]): void => openImport({ files });
  const dropZone = useDropZone(importFiles);
  return (
    <div className={dialogStyles.form} {...dropZone}>
      <div className={styles.target}>
        Drop files here, or
        <Button variant="primary" onClick={() => picker.current?.click()}>
          Choose files
        </Button>
        <FileInput ref={picker} onFiles={importFiles} />
      </div>
      <dl className={styles.sources}>
        {SOURCES.map(([tool, place]) => (
          <Fragment key={tool}>
            <dt>{tool}</dt>
            <dd>{place}</dd>
          </Fragment>
        ))}
      </dl>
      <div className={dialogStyles.actions}>
        <Button onClick={onClose}>Cancel</Button>
      </div>
    </div>
  );
}

function AskImportOrUpload({ files, upload, onClose }: StepProps & { upload(): void }): ReactElement {
  return (
    <div className={dialogStyles.form}>
      <p>
        <strong>{files.length > 1 ? `${files.length} files` : files[0]?.name}</strong>{" "}
        {files.length > 1 ? "look like saved sessions" : "looks like a saved session"}. Import to see the steps and
        branch from them, or upload for the agent to read.
      </p>
      <div className={dialogStyles.actions}>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          onClick={() => {
            onClose();
            upload();
          }}
        >
          Upload
        </Button>
        <Button variant="primary" onClick={() => openImport({ files })}>
          Import
        </Button>
      </div>
    </div>
  );
}

export function ImportDialog({ onClose }: Pick<StepProps, "onClose">): ReactElement {
  const { files, upload } = useImportRequest();
  return (
    <Dialog title="Import sessions" onClose={onClose}>
      {!files.length ? (
        <ChooseFiles onClose={onClose} />
      ) : upload ? (
        <AskImportOrUpload files={files} upload={upload} onClose={onClose} />
      ) : (
        <ImportProgress files={files} onClose={onClose} />
      )}
    </Dialog>
  );
}
