import type { ForkGroup } from "@coppice/protocol";
import { PanelRight, X } from "lucide-react";
import { type ReactElement, useEffect, useLayoutEffect, useRef } from "react";
import { useCommand } from "../data/commands.ts";
import { closeView, showPane } from "../data/navigation.ts";
import { useLiveForkId, useSession } from "../data/session-context.ts";
import { titleOf } from "../tree/node-text.ts";
import { IconButton } from "../ui/button.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { ForkColumn } from "./fork-column.tsx";
import { useForkGroups } from "./fork-groups.ts";
import { ForkState } from "./fork-state.tsx";
import { useForkView, useHidesSide } from "./fork-view.ts";
import styles from "./forks.module.css";
import { StopAll } from "./stop-all.tsx";
import { usePick } from "./use-pick.ts";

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
  const parent = useSession((state) => state.tree.current.nodes.get(group?.parentId ?? ""));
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
        {isLive && <StopAll />}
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
