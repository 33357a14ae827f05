import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Undo2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { client } from "../data/api.ts";
import { useDisk } from "../data/disk-query.ts";
import { openUndo } from "../data/files-dialog.ts";
import { IS_READER } from "../data/link.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useIsRunning, useSession, useSessionStore, useShownLeafId } from "../data/session-context.ts";
import type { TreeIndex } from "../data/tree-index.ts";
import { Button } from "../ui/button.tsx";
import { formatBytes, formatCount } from "../ui/format.ts";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./changes-view.module.css";
import { FileDiffList, useDiff } from "./file-diffs.tsx";
import { describeRestore } from "./files-text.ts";

const NO_CHANGES = "No file has changed on this branch.";

/** The earliest entry of its run with the same files, so that a step that changes none fetches no diff. */
function lastChangeAt(tree: TreeIndex, id: string): string {
  for (let node = tree.nodes.get(id); node; node = tree.parentOf(node)) {
    const beginsRun = !node.runId || tree.parentOf(node)?.runId !== node.runId;
    if (beginsRun || node.filesChanged || node.filesProblem) return node.id;
  }
  return id;
}

function UndoMenu(): ReactElement | null {
  const restores = useDisk().data?.restores;
  const isRunning = useIsRunning();
  if (!restores?.length) return null;
  return (
    <Menu
      trigger={
        <Button variant="quiet" icon={Undo2} disabled={isRunning}>
          Undo a restore
        </Button>
      }
    >
      {restores.map((restore) => (
        <MenuItem key={restore.id} onSelect={() => openUndo(restore)}>
          {describeRestore(restore)}
        </MenuItem>
      ))}
    </Menu>
  );
}

function Toolbar({ text, children }: { text?: string; children?: ReactNode }): ReactElement {
  return (
    <div className={styles.bar}>
      <span className="truncate">{text}</span>
      <UndoMenu />
      {children}
    </div>
  );
}

/** Fetched first, since a link would not show why a patch is refused. */
async function savePatch(id: string, to: string): Promise<void> {
  const response = await client.download("patch", { id, query: { to } });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `${id}.patch` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function BranchDiff({ sessionId: id, to }: { sessionId: string; to: string }): ReactElement {
  const { data: files, error } = useDiff({ to }, { keepsPrevious: true });
  const download = useMutation({ mutationFn: () => savePatch(id, to) });
  if (!files?.length) {
    return (
      <>
        <Toolbar />
        <Placeholder error={error}>{files ? NO_CHANGES : "Comparing the files…"}</Placeholder>
      </>
    );
  }
  return (
    <>
      <Toolbar text={`${formatCount(files.length, "file")} changed on this branch`}>
        {!IS_READER && (
          <Button icon={Download} disabled={download.isPending} onClick={() => download.mutate()}>
            Download patch
          </Button>
        )}
      </Toolbar>
      <div className={styles.content}>
        <FileDiffList files={files} />
      </div>
    </>
  );
}

function DiskUse(): ReactElement {
  const { data, error, refetch } = useQuery({
    queryKey: ["disk use"],
    staleTime: 0,
    queryFn: ({ signal }) => client.call("diskUse", { signal }),
  });
  const free = useMutation({ mutationFn: () => client.call("collectGarbage"), onSuccess: () => refetch() });
  return (
    <div className={styles.disk}>
      <span role="status">
        {error?.message ?? (data ? `The checkpoints of all sessions use ${formatBytes(data.bytes)}.` : "Measuring…")}
        {free.data && (free.data.objects ? ` Freed ${formatBytes(free.data.bytes)}.` : " All of it is in use.")}
      </span>
      <Button
        variant="quiet"
        title="Deletes only what no session refers to"
        disabled={free.isPending}
        onClick={() => free.mutate()}
      >
        Free unused space
      </Button>
    </div>
  );
}

export function ChangesView(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const { sessionId } = useSessionStore();
  const leafId = useShownLeafId();
  const to = useSession(({ tree }) => leafId && lastChangeAt(tree.current, leafId));
  return (
    <section className={styles.view} aria-label="Changes">
      {sessionId && to ? (
        <BranchDiff sessionId={sessionId} to={to} />
      ) : (
        <>
          <Toolbar />
          <Placeholder>{leafId === undefined ? "Loading…" : NO_CHANGES}</Placeholder>
        </>
      )}
      {isAdministrator && <DiskUse />}
    </section>
  );
}
