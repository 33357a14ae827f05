import type { TreeNode } from "@coppice/protocol";
import { Eye, GitBranch, type LucideIcon } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { showForks, showLatest } from "../data/navigation.ts";
import { forgetPreviousLeaf, useBranchSummary, useNodeActions, usePreviousLeafId } from "../data/node-actions.ts";
import { titleOf } from "../data/node-text.ts";
import { branchesOf, useIsRecordedAt } from "../data/recording.ts";
import { useIsRunning, useNode, useSession, useSessionStore } from "../data/session-context.ts";
import { useIsReadOnly } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import styles from "./position-bar.module.css";

interface PositionBarProps {
  name: string;
  icon: LucideIcon;
  text: string;
  node?: TreeNode;
  children: ReactNode;
}

export function PositionBar({ name, icon: Icon, text, node, children }: PositionBarProps): ReactElement {
  return (
    <section className={styles.bar} aria-label={name}>
      <p className={styles.text} role="status">
        <Icon />
        <span className="truncate" title={node?.preview}>
          {text} {node && <strong>{titleOf(node)}</strong>}
        </span>
      </p>
      <div className={styles.actions}>{children}</div>
    </section>
  );
}

/** Shown under the transcript while a node is viewed read-only. */
export function ViewingBar({ viewedId }: { viewedId: string }): ReactElement {
  const node = useNode(viewedId);
  const isRunning = useIsRunning();
  const isReadOnly = useIsReadOnly();
  const { goTo } = useNodeActions();
  const back = isRunning ? "Back to live" : "Back to current";
  useCommand({ id: "chat.leaveView", title: back, run: showLatest });
  return (
    <PositionBar name="Read-only view" icon={Eye} text="Read-only, up to" node={node}>
      {node && !isRunning && !isReadOnly && <Button onClick={() => goTo(node)}>Go on from here</Button>}
      <Button variant="primary" onClick={showLatest}>
        {back}
      </Button>
    </PositionBar>
  );
}

/** Says where the next message will attach, once the user has moved the leaf or it lies above other nodes. */
export function NextMessageBar(): ReactElement | null {
  const { sessionId } = useSessionStore();
  const leafId = useSession((state) => state.leafId);
  const tree = useSession((state) => state.tree).current;
  const previousLeafId = usePreviousLeafId(sessionId);
  const isRunning = useIsRunning();
  const { goTo, askInstead } = useNodeActions();
  const newestId = tree.newest()?.id;
  const seenId = useRef(newestId);
  useEffect(() => {
    // A quick run may start and end between two frames, so a new entry also counts as a run having happened.
    if (isRunning || newestId !== seenId.current) forgetPreviousLeaf(sessionId);
    seenId.current = newestId;
  }, [isRunning, newestId, sessionId]);

  const leaf = leafId ? tree.nodes.get(leafId) : undefined;
  const forks = useSession((state) => leafId !== undefined && branchesOf(state, leafId).length > 0);
  const isRecorded = useIsRecordedAt(leafId);
  const home = previousLeafId && previousLeafId !== leafId ? tree.nodes.get(previousLeafId) : undefined;
  const target = isRunning ? undefined : (home ?? (forks ? tree.newest() : undefined));
  const back = home ? "Back to where I was" : "Back to latest";
  const forkId = useSession(
    ({ runs }) => runs.current.get(tree.childrenOf(leafId ?? null).at(-1)?.runId ?? "")?.forkId,
  );
  const summary = useBranchSummary(home?.id, leafId);

  function goBack(): void {
    if (target) goTo(target);
    forgetPreviousLeaf(sessionId);
    showLatest();
  }
  useCommand({ id: "chat.goBack", title: back, enabled: Boolean(target), run: goBack });

  if (!target) return null;
  const text = !leaf ? "Next message starts over from the top" : `Next message ${forks ? "branches off" : "follows"}`;
  return (
    <PositionBar name="Where the next message goes" icon={GitBranch} text={text} node={leaf}>
      {leaf?.kind === "user" && <Button onClick={() => askInstead(leaf)}>Ask something else</Button>}
      {forkId && <Button onClick={() => showForks(forkId)}>Compare the forks</Button>}
      {summary.isPossible && !isRecorded && (
        <Button
          title="The model summarises the branch you left, and reads that here"
          disabled={summary.isPending}
          onClick={summary.take}
        >
          Bring a summary
        </Button>
      )}
      <Button onClick={goBack}>{back}</Button>
    </PositionBar>
  );
}
