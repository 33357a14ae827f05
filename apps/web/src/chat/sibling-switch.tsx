import type { RunSummary, SessionEntry, TreeNode } from "@coppice/protocol";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, GitBranch } from "lucide-react";
import { Fragment, type ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { client } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { closeView, compareNodes, viewNode } from "../data/navigation.ts";
import { beginsAside, branchesOf } from "../data/recording.ts";
import { useMoveLeaf } from "../data/run-actions.ts";
import { useSession, useSessionStore, useShownLeafId } from "../data/session-context.ts";
import type { SessionState } from "../data/session-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useIsBusy } from "./message-actions.ts";
import { useDifferences } from "./settings-difference.ts";
import styles from "./sibling-switch.module.css";

/** The newest entry at or below `id`. Nodes are in the order written, so one pass finds all its descendants. */
function latestLeafOf(id: string, state: SessionState): string {
  const below = new Set<string | null>([id]);
  let latest = id;
  for (const node of state.tree.current.inOrder()) {
    if (!below.has(node.parentId) || beginsAside(state, node)) continue;
    below.add(node.id);
    latest = node.id;
  }
  return latest;
}

/** A run's settings never change, so any copy of it will do. */
function useRun(id: string | undefined): RunSummary | undefined {
  const known = useSession(({ runs }) => runs.current.get(id ?? ""));
  const { data } = useQuery({
    queryKey: ["run settings", id],
    queryFn: id && !known ? ({ signal }) => client.call("getRun", { id, signal }) : skipToken,
  });
  return known ?? data;
}

export function SiblingSwitch({ entry }: { entry: SessionEntry }): ReactElement {
  const store = useSessionStore();
  const leafId = useShownLeafId();
  const isBusy = useIsBusy();
  const { mutate: moveLeaf } = useMoveLeaf();
  const siblings = useSession(useShallow((state) => branchesOf(state, entry.parentId)));
  const index = siblings.findIndex(({ id }) => id === entry.id);
  const otherIndex = index > 0 ? index - 1 : 1;
  const own = useRun(entry.runId);
  const other = useRun(siblings[otherIndex]?.runId);
  const differences = useDifferences(own, other);

  const go = useMutation({
    // The branch is fetched first, so that the chat does not go blank and lose the reader's place and focus.
    async mutationFn({ id }: TreeNode) {
      const to = latestLeafOf(id, store.state.getState());
      store.addPathPage(await client.call("sessionPath", { id: store.sessionId ?? "", query: { to, limit: 100 } }));
      return to;
    },
    onSuccess: (leafId) => (IS_READER ? viewNode(leafId) : moveLeaf(leafId, { onSuccess: closeView })),
  });

  /** Uses `aria-disabled`, since a really disabled button would lose the focus. */
  function stepTo(sibling: TreeNode | undefined): { "aria-disabled": boolean; onClick(): void } {
    return { "aria-disabled": !sibling || isBusy, onClick: () => sibling && !isBusy && go.mutate(sibling) };
  }

  function compare(): void {
    const pair = siblings.filter((_, at) => at === index || at === otherIndex);
    const [first, second] = pair.map(
      ({ id }) => (id === entry.id && leafId) || latestLeafOf(id, store.state.getState()),
    );
    if (first) compareNodes(first, second);
  }

  const isResult = entry.type === "message" && entry.message.role === "toolResult";
  return (
    <fieldset className={styles.fork} aria-label="Branches">
      <div className={styles.switch}>
        <GitBranch />
        {isResult ? `Result of ${siblings[index]?.toolName}` : "Branch"}
        <IconButton icon={ChevronLeft} label="Previous branch" data-repeats {...stepTo(siblings[index - 1])} />
        <span aria-live="polite">{`${index + 1} of ${siblings.length}`}</span>
        <IconButton icon={ChevronRight} label="Next branch" data-repeats {...stepTo(siblings[index + 1])} />
        <Button variant="quiet" title={`Read beside branch ${otherIndex + 1}`} onClick={compare}>
          Compare
        </Button>
      </div>
      {differences.length > 0 && (
        <dl className={styles.differences}>
          {differences.map(({ label, own, other }) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>
                {own} <span>{`(branch ${otherIndex + 1}: ${other})`}</span>
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
    </fieldset>
  );
}
