import type { RunSummary } from "@coppice/protocol";
import { type ReactElement, useState } from "react";
import { DiffStat } from "../changes/changed-files.tsx";
import { FileDiffs, useDiff } from "../changes/file-diffs.tsx";
import { CodeBlock } from "../content/code-block.tsx";
import type { DiffRange } from "../data/files-dialog.ts";
import { useSession } from "../data/session-context.ts";
import type { TreeIndex } from "../data/tree-index.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { formatCost, formatCount, formatDuration } from "../ui/format.ts";
import styles from "./fork-facts.module.css";

/** A fork's first entry, which has the files that it started from. Its parent may lack the user's later edits. */
function firstEntryIdOf(tree: TreeIndex, { parentId, runId }: RunSummary): string | undefined {
  return tree.childrenOf(parentId).find((node) => node.runId === runId)?.id;
}

/** A link that opens its details in a dialog. */
function Detail({
  label,
  title,
  children,
}: {
  label: ReactElement | string;
  title: string;
  children: ReactElement;
}): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  const close = (): void => setIsOpen(false);
  return (
    <>
      <button type="button" className={styles.link} aria-haspopup="dialog" onClick={() => setIsOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title={title} isWide onClose={close}>
          <div className={styles.detail}>
            {children}
            <div className={dialogStyles.actions}>
              <Button onClick={close}>Close</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Files({ number, range }: { number: number; range: DiffRange }): ReactElement | string {
  const { data: files, error } = useDiff(range);
  if (!error && !files?.length) return files ? "none changed" : "…";
  const label = files ? (
    <>
      {formatCount(files.length, "file")} <DiffStat diff={files.map(({ patch }) => patch).join("")} />
    </>
  ) : (
    "unknown"
  );
  return (
    <Detail label={label} title={`What fork ${number} changed`}>
      <FileDiffs {...range} />
    </Detail>
  );
}

/** The same rows in every column, so that they can be compared across. */
export function ForkFacts({
  number,
  run,
  command,
}: {
  number: number;
  run: RunSummary;
  command: string | undefined;
}): ReactElement {
  const { leafId, check, usage, startedAt, endedAt } = run;
  const from = useSession(({ tree }) => firstEntryIdOf(tree.current, run));
  return (
    <dl className={styles.facts}>
      {(command || check) && (
        <>
          <dt>Check</dt>
          <dd>
            {check ? (
              <Detail
                label={`${check.exitCode ? "failed" : "passed"}, exit ${check.exitCode}`}
                title={`Fork ${number}: ${command ?? "its check"}`}
              >
                <CodeBlock code={check.output || "It printed nothing."} />
              </Detail>
            ) : (
              "not run"
            )}
          </dd>
        </>
      )}
      <dt>Files</dt>
      <dd>{from && leafId ? <Files number={number} range={{ from, to: leafId }} /> : "none changed"}</dd>
      <dt>Time</dt>
      <dd>{endedAt ? formatDuration(Date.parse(endedAt) - Date.parse(startedAt)) : "unknown"}</dd>
      <dt>Tokens</dt>
      <dd>
        {usage.input.toLocaleString("en")} in, {usage.output.toLocaleString("en")} out
      </dd>
      <dt>Cost</dt>
      <dd>{usage.cost === undefined ? "unknown" : formatCost(usage.cost)}</dd>
    </dl>
  );
}
