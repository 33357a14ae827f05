import { hasCode, type RestoredFile, type RestoreResponse, type TreeNode } from "@coppice/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { filesChoices } from "../data/files-choice.ts";
import type { Refusal, RestoreOutcome, RestorePreview, RestorePurpose } from "../data/files-dialog.ts";
import { useNodeActions } from "../data/node-actions.ts";
import { useNode, useSession, useSessionStore } from "../data/session-context.ts";
import { dismissUploadNotes } from "../files/upload-store.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { formatCount, formatMoment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { FileChoices, Skipped } from "./file-choices.tsx";
import { kindOf, momentOf, namesOf } from "./files-text.ts";
import styles from "./restore-dialog.module.css";

interface Wording {
  title: string;
  lead: string;
  /** The main button, for "3 files" or none. */
  action(files?: string): string;
}

function wordingOf(purpose: RestorePurpose, node: TreeNode | undefined): Wording {
  const action = (files = "files"): string => `Restore ${files}`;
  switch (purpose.is) {
    case "restore":
      return {
        title: "Restore files",
        lead: `The files will be as they were ${momentOf(node)}, as shown below.`,
        action,
      };
    case "run":
      return {
        title: "Restore the files first?",
        lead: `The run starts from an earlier point or another branch, and the files on disk are not as they were ${momentOf(node)}.`,
        action: (files) => (files ? `Restore ${files} and run` : "Run"),
      };
    case "pick":
      return {
        title: "Pick this fork",
        lead: "Makes the files on disk the fork's, and goes on from its answer.",
        action: (files) => (files ? `Pick and change ${files}` : "Pick, and change no file"),
      };
    case "undo": {
      const { replacedByUpload, byTool, timestamp } = purpose.restore;
      const before = byTool ? `you ran ${byTool} by hand` : `the ${kindOf(purpose.restore)}`;
      const what = replacedByUpload ? `${replacedByUpload} back as it was` : "the files back as they were";
      const lead = `Puts ${what} before ${before} (${formatMoment(timestamp)}).`;
      return { title: `Undo the ${kindOf(purpose.restore)}`, lead, action };
    }
  }
}

/** The files that the restore skipped, though its preview listed no such skip. */
function unexpectedSkipsOf(
  done: RestoreResponse | undefined,
  plan: RestoreResponse | undefined,
): RestoreResponse["skipped"] {
  const shown = new Set(plan?.skipped.map(({ path }) => path));
  return done?.skipped.filter(({ path }) => !shown.has(path)) ?? [];
}

/** Previews a restore, an undo or a fork's pick, then does just that. If files change first, it previews again. */
export function RestoreDialog({ preview, onClose }: { preview: RestorePreview; onClose(): void }): ReactElement {
  const { purpose, answer } = preview;
  const { sessionId: id = "", state } = useSessionStore();
  const goal = purpose.is === "undo" ? { undo: purpose.restore.id } : { entryId: purpose.entryId };
  const node = useNode(goal.entryId);
  const isElsewhere = useSession(({ leafId }) => purpose.is === "restore" && node !== undefined && node.id !== leafId);
  const { goTo } = useNodeActions();
  const [movesLeaf, setMovesLeaf] = useState(true);
  const [kept, setKept] = useState<ReadonlySet<string>>(new Set());

  const {
    data: plan,
    error,
    isFetching,
    refetch,
  } = useQuery({
    queryKey: ["restore preview", id, goal],
    gcTime: 0,
    queryFn: ({ signal }) => client.call("restore", { id, body: { ...goal, dryRun: true, patches: true }, signal }),
  });
  const chosen = plan?.files.filter(({ path }) => !kept.has(path)) ?? [];
  const isPartial = chosen.length !== plan?.files.length;
  const outcome = isPartial ? "partly" : "restored";

  function end(how: RestoreOutcome): void {
    answer?.(how);
    onClose();
  }

  /** When no caller awaits the outcome, the dialog itself moves the leaf and sets the next run's choice of files. */
  function applyChoices(): void {
    const target = isElsewhere && movesLeaf ? node : undefined;
    // Otherwise the next message could overwrite the files that the user has just chosen to keep.
    const keeps = isPartial || purpose.is === "undo" || (isElsewhere && !movesLeaf);
    filesChoices.update(id, () => (keeps ? { leafId: target?.id ?? state.getState().leafId, files: "keep" } : {}));
    if (target) goTo(target);
    if (purpose.is === "undo" && purpose.restore.replacedByUpload) dismissUploadNotes(id);
  }

  const restore = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn(files: RestoredFile[]) {
      const paths = isPartial ? files.map(({ path }) => path) : undefined;
      return client.call("restore", { id, body: { ...goal, paths, expect: files.map(({ version }) => version) } });
    },
    async onSuccess(done) {
      if (!answer) applyChoices();
      await refresh(keys.session(id));
      if (!unexpectedSkipsOf(done, plan).length) end(outcome);
    },
    onError: (cause) => hasCode(cause, "files_changed") && refetch(),
  });

  const { title, lead, action } = wordingOf(purpose, node);
  const unexpectedSkips = unexpectedSkipsOf(restore.data, plan);
  if (restore.data && unexpectedSkips.length) {
    return (
      <Dialog title={title} isWide onClose={() => end(outcome)}>
        <div className={styles.form}>
          <p role="status">Restored {formatCount(restore.data.files.length, "file")}.</p>
          <Skipped title="Could not be restored" skipped={unexpectedSkips} />
          <div className={styles.actions}>
            <Button variant="primary" autoFocus onClick={() => end(outcome)}>
              {purpose.is === "run" ? "Run" : "Close"}
            </Button>
          </div>
        </div>
      </Dialog>
    );
  }

  const isOutdated = hasCode(restore.error, "files_changed");
  const failure = error ?? (isOutdated ? null : restore.error);
  const changesNothing = isPartial && !chosen.length;
  const leftOut = plan?.leftOut.map(({ path }) => path) ?? [];
  return (
    <Dialog title={title} isWide onClose={onClose}>
      <div className={styles.form}>
        <p className={styles.lead}>{lead}</p>
        {isOutdated && (
          <Notice tone="danger" title="Nothing was restored.">
            Files changed while this was open. Here is what it would do now.
          </Notice>
        )}
        {!plan && !error && <Notice>Looking at the files…</Notice>}
        {plan?.files.length === 0 && <Notice>No file would change.</Notice>}
        {plan && (
          <div className={styles.groups}>
            <FileChoices plan={plan} purpose={purpose.is} kept={kept} onChange={setKept} />
          </div>
        )}
        {plan && plan.files.length > 0 && (
          <p className={styles.limits}>
            Untick a file to keep it. You can undo this. It never touches git commits
            {leftOut.length > 0 && `, nor ${namesOf(leftOut)}`}.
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
          <Button disabled={restore.isPending} onClick={onClose}>
            Cancel
          </Button>
          {purpose.is === "run" && (
            <Button disabled={restore.isPending} onClick={() => end("kept")}>
              Keep the files and run
            </Button>
          )}
          <Button
            variant="primary"
            disabled={!plan || isFetching || restore.isPending || (changesNothing && !answer)}
            onClick={() => (changesNothing ? end("kept") : restore.mutate(chosen))}
          >
            {action(chosen.length ? formatCount(chosen.length, "file") : undefined)}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function RefusalDialog({ refusal, onClose }: { refusal: Refusal; onClose(): void }): ReactElement {
  return (
    <FormDialog
      title="The files cannot be restored"
      action="Go on with the files as they are"
      state={{ isPending: false, error: null }}
      onClose={onClose}
      onSubmit={() => {
        refusal.answer(true);
        onClose();
      }}
    >
      <p>{refusal.reason}</p>
    </FormDialog>
  );
}
