import type { RestoreResponse, TreeNode } from "@coppice/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { useSession, useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { DownloadLink } from "../files/download-link.tsx";
import { dismissUploadNotes } from "../files/upload-store.ts";
import { useNodeActions } from "../tree/node-actions.ts";
import { titleOf } from "../tree/node-text.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { FileChoices } from "./file-choices.tsx";
import { filesChoices } from "./files-choice.ts";
import type { RestoreGoal } from "./open-dialog.ts";
import styles from "./restore-dialog.module.css";
import { RestoreLimits, Skipped } from "./restore-limits.tsx";

interface RestoreDialogProps {
  goal: RestoreGoal;
  onClose(): void;
}

function momentOf(node: TreeNode | undefined): string {
  if (!node) return "before the first message";
  if (node.kind === "user") return `when you sent ${titleOf(node)}`;
  return `${node.kind === "toolCalls" ? "before" : "after"} ${titleOf(node)}`;
}

function Report({ outcome, onClose }: { outcome: RestoreResponse; onClose(): void }): ReactElement {
  return (
    <div className={dialogStyles.form}>
      <p role="status">Restored {formatCount(outcome.files.length, "file")}.</p>
      <Skipped skipped={outcome.skipped} />
      <div className={dialogStyles.actions}>
        <Button variant="primary" autoFocus onClick={onClose}>
          Close
        </Button>
      </div>
    </div>
  );
}

export function RestoreDialog({ goal, onClose }: RestoreDialogProps): ReactElement {
  const { sessionId: id = "", state } = useSessionStore();
  const isUndo = "undo" in goal;
  const node = useSession(({ tree }) => (isUndo ? undefined : tree.current.nodes.get(goal.entryId ?? "")));
  const lastRestore = useOverview().data?.files.lastRestore;
  // Held, since the undo itself becomes the last restore while this is still open.
  const [upload] = useState(isUndo && lastRestore?.id === goal.undo ? lastRestore : undefined);
  const replaced = upload?.replacedByUpload;
  const isElsewhere = useSession(({ leafId }) => node !== undefined && node.id !== leafId);
  const { goTo } = useNodeActions();
  const [movesLeaf, setMovesLeaf] = useState(true);
  const [kept, setKept] = useState<ReadonlySet<string>>(new Set());

  const { data: plan, error } = useQuery({
    queryKey: ["restore preview", id, goal],
    gcTime: 0,
    queryFn: ({ signal }) => client.call("restore", { id, body: { ...goal, dryRun: true }, signal }),
  });
  const chosen = plan?.files.map(({ path }) => path).filter((path) => !kept.has(path)) ?? [];
  const paths = chosen.length === plan?.files.length ? undefined : chosen;

  const restore = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("restore", { id, body: { ...goal, paths } }),
    async onSuccess({ skipped }) {
      const target = isElsewhere && movesLeaf ? node : undefined;
      // Or the next message could restore after all what the user has just chosen to keep.
      const keeps = paths !== undefined || isUndo || (isElsewhere && !movesLeaf);
      filesChoices.update(id, () => (keeps ? { leafId: target?.id ?? state.getState().leafId, files: "keep" } : {}));
      if (target) goTo(target);
      if (replaced) dismissUploadNotes(id);
      await refresh(keys.session(id));
      if (!skipped.length) onClose();
    },
  });
  const failure = error ?? restore.error;
  const lead = replaced
    ? `Puts ${replaced} back as it was before the upload.`
    : `Puts the files back as they were ${isUndo ? "before the last restore" : momentOf(node)}.`;

  return (
    <Dialog title={isUndo ? `Undo the ${replaced ? "upload" : "restore"}` : "Restore files"} isWide onClose={onClose}>
      {restore.data ? (
        <Report outcome={restore.data} onClose={onClose} />
      ) : (
        <div className={styles.form}>
          <p className={styles.lead}>{lead} What it replaces is stored first, so you can undo this.</p>
          {!plan && !error && <Notice>Looking at the files…</Notice>}
          {plan?.files.length === 0 && <Notice>No file would change.</Notice>}
          {plan && <FileChoices files={plan.files} kept={kept} onChange={setKept} />}
          {plan && <Skipped skipped={plan.skipped} />}
          {plan && !replaced && <RestoreLimits leftOut={plan.leftOut} />}
          {replaced && (
            <p>
              <DownloadLink sessionId={id} path={replaced} at={upload.id}>
                Download the old file
              </DownloadLink>
            </p>
          )}
          {failure && <Notice tone="danger">{failure.message}</Notice>}
          <div className={styles.actions}>
            {plan && isElsewhere && (
              <label>
                <input type="checkbox" checked={movesLeaf} onChange={() => setMovesLeaf(!movesLeaf)} />
                Take the chat there too
              </label>
            )}
            <Button onClick={onClose}>Cancel</Button>
            <Button
              variant="primary"
              disabled={!plan || paths?.length === 0 || restore.isPending}
              onClick={() => restore.mutate()}
            >
              {chosen.length ? `Restore ${formatCount(chosen.length, "file")}` : "Restore"}
            </Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}
