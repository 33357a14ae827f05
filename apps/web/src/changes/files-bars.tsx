import type { FilesStatus, SessionOverview } from "@coppice/protocol";
import { FolderSync, History, type LucideIcon, TriangleAlert, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import * as z from "zod";
import { useIsRunning, useSession } from "../data/session-context.ts";
import { storeBySession } from "../data/stored.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { formatCount, formatMoment } from "../ui/format.ts";
import styles from "./files-bars.module.css";
import { filesChoices } from "./files-choice.ts";
import { openRestore, openUndo } from "./open-dialog.ts";

const hiddenRestores = storeBySession("hiddenRestore", z.string(), "");

interface BarProps {
  name: string;
  icon: LucideIcon;
  text: string;
  children?: ReactNode;
}

function Bar({ name, icon: Icon, text, children }: BarProps): ReactElement {
  return (
    <section className={styles.bar} aria-label={name} data-warns={Icon === TriangleAlert}>
      <p aria-live="polite">
        <Icon />
        {text}
      </p>
      {children && <div>{children}</div>}
    </section>
  );
}

function MismatchBar({ overview: { id, leafId, workspace } }: { overview: SessionOverview }): ReactElement {
  const choice = filesChoices.use(id);
  const chosen = choice.leafId === leafId ? choice.files : undefined;
  const keeps = chosen ? chosen === "keep" : workspace !== undefined;
  const next = keeps ? "keeps them as they are" : "restores this node's first";
  return (
    <Bar name="Files on disk" icon={FolderSync} text={`The files on disk are not this node's. Sending ${next}.`}>
      <Button onClick={() => filesChoices.update(id, () => ({ leafId, files: keeps ? "restore" : "keep" }))}>
        {keeps ? "Restore on sending" : "Keep them"}
      </Button>
      <Button onClick={() => openRestore(leafId)}>Restore now…</Button>
    </Bar>
  );
}

interface UndoBarProps {
  sessionId: string;
  restore: NonNullable<FilesStatus["lastRestore"]>;
}

export function UndoBar({ sessionId, restore }: UndoBarProps): ReactElement | null {
  const { id, changed, timestamp, replacedByUpload } = restore;
  if (hiddenRestores.use(sessionId) === id) return null;
  const moment = formatMoment(timestamp);
  const done = replacedByUpload
    ? `An upload replaced ${replacedByUpload}`
    : `Restored ${formatCount(changed ?? 0, "file")}`;
  return (
    <Bar
      name={replacedByUpload ? "Last upload" : "Last restore"}
      icon={changed === undefined ? TriangleAlert : History}
      text={
        changed === undefined
          ? `A restore was cut short (${moment}), so only some files may have changed.`
          : `${done} (${moment}).`
      }
    >
      <Button onClick={() => openUndo(id)}>Undo…</Button>
      <IconButton icon={X} label="Hide this note" onClick={() => hiddenRestores.update(sessionId, () => id)} />
    </Bar>
  );
}

/** What the user should know of the files before they send. */
export function FilesBars({ overview }: { overview: SessionOverview }): ReactElement {
  const { problem, lastRestore, matchLeaf } = overview.files;
  const isIdle = !useIsRunning();
  const isCurrent = useSession((state) => state.leafId === overview.leafId);
  return (
    <>
      {problem && <Bar name="Checkpoints" icon={TriangleAlert} text={`No checkpoint could be taken. ${problem}`} />}
      {isIdle && lastRestore && <UndoBar sessionId={overview.id} restore={lastRestore} />}
      {isIdle && isCurrent && !matchLeaf && <MismatchBar overview={overview} />}
    </>
  );
}
