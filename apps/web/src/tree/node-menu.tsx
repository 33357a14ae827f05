import type { TreeNode } from "@coppice/protocol";
import {
  Columns2,
  Columns3,
  Eye,
  FlaskConical,
  FolderOpen,
  Footprints,
  GitCompareArrows,
  History,
  Link,
  NotebookPen,
  PencilLine,
  Play,
  Share2,
  Split,
  SquareTerminal,
  Tag,
} from "lucide-react";
import type { ReactElement } from "react";
import { openRestore } from "../data/files-dialog.ts";
import { IS_READER } from "../data/link.ts";
import { compareNodes, showFilesAt, showForks, showPane, urlOfSession, viewNode } from "../data/navigation.ts";
import { useBranchSummary, useNodeActions, usePreviousLeafId } from "../data/node-actions.ts";
import { bisectRun, openExperimentDialog, openSharing, rerunFrom, trySeveral } from "../data/overlays.ts";
import { takeOverOf, useIsRecordedAt } from "../data/recording.ts";
import { useIsRunning, useSession, useSessionStore } from "../data/session-context.ts";
import { useIsReadOnly } from "../data/session-queries.ts";
import { copyText } from "../ui/copy-button.tsx";
import { MenuItem, MenuSeparator } from "../ui/menu.tsx";

export function NodeMenuItems({ node, onLabel }: { node: TreeNode; onLabel(): void }): ReactElement {
  const { sessionId } = useSessionStore();
  const leafId = useSession((state) => state.leafId);
  const isRunning = useIsRunning();
  const canChange = !useIsReadOnly();
  const { runOn, askInstead } = useNodeActions();
  const link = location.origin + urlOfSession(sessionId, { viewedId: node.id });
  const isRecorded = useIsRecordedAt(node.id);
  const resends = !takeOverOf(sessionId);
  const isLeaf = node.id === leafId;
  const previousLeafId = usePreviousLeafId(sessionId);
  const summary = useBranchSummary(isLeaf ? previousLeafId : leafId, node.id);
  const forkId = useSession((state) => state.runs.current.get(node.runId ?? "")?.forkId);

  function view(): void {
    viewNode(node.id);
    showPane("chat");
  }

  return (
    <>
      {isRecorded && canChange && (
        <MenuItem icon={SquareTerminal} onSelect={() => rerunFrom(node.id)}>
          Rerun from here…
        </MenuItem>
      )}
      {canChange && (
        <>
          <MenuItem icon={Play} disabled={isRunning} onSelect={() => runOn(node)}>
            {isRecorded && resends ? "Ask the model from here" : "Run from here"}
          </MenuItem>
          {node.kind === "user" && (
            <MenuItem icon={PencilLine} disabled={isRunning} onSelect={() => askInstead(node)}>
              Ask something else
            </MenuItem>
          )}
          <MenuItem icon={Split} disabled={isRunning} onSelect={() => trySeveral(node)}>
            Try several…
          </MenuItem>
          <MenuItem icon={FlaskConical} onSelect={() => openExperimentDialog({ kind: "keep", entryId: node.id })}>
            Keep as a test case…
          </MenuItem>
          {node.runId && !isRecorded && (
            <MenuItem icon={Footprints} onSelect={() => bisectRun(node.runId ?? "")}>
              Bisect this run…
            </MenuItem>
          )}
          {summary.isPossible && !isRecorded && (
            <MenuItem icon={NotebookPen} disabled={isRunning} onSelect={summary.take}>
              {isLeaf ? "Bring a summary of the branch I left" : "Go here with a summary of my branch"}
            </MenuItem>
          )}
          <MenuSeparator />
        </>
      )}
      {forkId && (
        <MenuItem icon={Columns3} onSelect={() => showForks(forkId)}>
          Compare the forks
        </MenuItem>
      )}
      <MenuItem icon={Eye} disabled={isLeaf} onSelect={view}>
        View without moving
      </MenuItem>
      <MenuItem icon={Columns2} disabled={isLeaf || !leafId} onSelect={() => leafId && compareNodes(node.id, leafId)}>
        Compare with current
      </MenuItem>
      <MenuItem icon={GitCompareArrows} onSelect={() => compareNodes(node.id)}>
        Compare with…
      </MenuItem>
      <MenuSeparator />
      {canChange && (
        <MenuItem icon={History} disabled={isRunning} onSelect={() => openRestore(node.id)}>
          Restore files to here…
        </MenuItem>
      )}
      <MenuItem icon={FolderOpen} onSelect={() => showFilesAt(node.id)}>
        Browse its files
      </MenuItem>
      <MenuSeparator />
      {!IS_READER && (
        <MenuItem icon={Tag} onSelect={onLabel}>
          Label…
        </MenuItem>
      )}
      <MenuItem icon={Link} onSelect={() => void copyText(link)}>
        Copy link
      </MenuItem>
      {canChange && (
        <MenuItem icon={Share2} onSelect={() => openSharing(node.id)}>
          Share from here…
        </MenuItem>
      )}
    </>
  );
}
