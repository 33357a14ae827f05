import type { ForkGroup, RunSummary } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { PanelRight, X } from "lucide-react";
import { type ReactElement, useEffect, useLayoutEffect, useRef } from "react";
import { keys, refresh } from "../data/api.ts";
import { filesChoices, planRestore, restoreOrAsk } from "../data/files-choice.ts";
import { askToRestore } from "../data/files-dialog.ts";
import { IS_READER } from "../data/link.ts";
import { closeView, showLatest, showPane } from "../data/navigation.ts";
import { titleOf } from "../data/node-text.ts";
import { useMoveLeaf } from "../data/run-actions.ts";
import { useLiveForkId, useNode, useSessionStore } from "../data/session-context.ts";
import { useForkGroups } from "../data/session-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Placeholder } from "../ui/pane.tsx";
import { ForkColumn, ForkState } from "./fork-column.tsx";
import { useForkView, useHidesSide } from "./fork-view.ts";
import styles from "./forks.module.css";
import { StopAll } from "./forks-bar.tsx";

/** Restores a fork's files and makes it the leaf. It asks first if that undoes the user's edits or skips a file. */
function usePick(): UseMutationResult<void, Error, RunSummary> {
  const { sessionId: id = "" } = useSessionStore();
  const moveLeaf = useMoveLeaf();
  return useMutation({
    async mutationFn({ leafId }) {
      const plan = await planRestore(id, leafId);
      const outcome = await (plan.skipped.length
        ? askToRestore("pick", id, leafId)
        : restoreOrAsk("pick", id, leafId, plan));
      if (!outcome) return;
      filesChoices.update(id, () => (outcome === "restored" ? {} : { leafId, files: "keep" }));
      await moveLeaf.mutateAsync(leafId);
      showLatest();
      await refresh(keys.session(id));
    },
  });
}

function Columns({ group: { runs, check } }: { group: ForkGroup }): ReactElement {
  const chosen = useForkView(({ chosenRunId }) => runs.findIndex((run) => run.runId === chosenRunId));
  const firstRunId = runs[0]?.runId;
  useLayoutEffect(() => {
    useForkView.setState({ chosenRunId: firstRunId });
    return () => useForkView.setState({ chosenRunId: undefined });
  }, [firstRunId]);
  const columns = useRef<HTMLDivElement>(null);
  const { mutate: pick, isPending: isPicking } = usePick();
  function choose(index: number): void {
    useForkView.setState({ chosenRunId: runs[index]?.runId });
    columns.current?.children[index]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  return (
    <>
      <nav className={styles.switch} aria-label="Forks" data-many={runs.length > 3}>
        {runs.map((run, index) => (
          <button key={run.runId} type="button" aria-pressed={index === chosen} onClick={() => choose(index)}>
            {index + 1} <ForkState run={run} isBrief />
          </button>
        ))}
      </nav>
      <div ref={columns} className={styles.columns}>
        {runs.map((run, index) => (
          <ForkColumn
            key={run.runId}
            number={index + 1}
            run={run}
            other={runs.find(({ settings }) => settings.systemPrompt !== run.settings.systemPrompt)}
            check={check}
            isChosen={index === chosen}
            isPicking={isPicking}
            onPick={pick}
          />
        ))}
      </div>
    </>
  );
}

/** Runs that were started together, side by side: live, and then to compare and pick from. */
export function Forks({ forkId }: { forkId: string }): ReactElement {
  const { data: groups, isFetching, error } = useForkGroups();
  const group = groups?.find((each) => each.forkId === forkId);
  const parent = useNode(group?.parentId);
  const isLive = useLiveForkId() === forkId;
  const hidesSide = useHidesSide();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  useCommand({ id: "forks.close", title: "Close the forks", shortcut: "Escape", run: closeView });

  function toggleSide(): void {
    useForkView.setState({ keepsSide: hidesSide });
    showPane("chat");
  }

  return (
    <section className={styles.forks} aria-label="Forks">
      <div className={styles.heading}>
        <h2 ref={heading} tabIndex={-1}>
          {group ? `${group.runs.length} forks` : "Forks"}
        </h2>
        <p className="truncate">
          {group && (parent ? `after ${titleOf(parent)}` : "from the start")}
          {group?.check && (
            <>
              , checked by <code>{group.check}</code>
            </>
          )}
        </p>
        {isLive && !IS_READER && <StopAll />}
        <span className={styles.sideToggle}>
          <IconButton label="Tree and timeline" icon={PanelRight} aria-pressed={!hidesSide} onClick={toggleSide} />
        </span>
        <IconButton label="Close the forks" icon={X} onClick={closeView} />
      </div>
      {group ? (
        <Columns group={group} />
      ) : (
        <Placeholder error={error}>{isFetching ? "Loading…" : "This session has no such forks."}</Placeholder>
      )}
    </section>
  );
}
