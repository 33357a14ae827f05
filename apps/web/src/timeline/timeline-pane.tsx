import { ListFilter, ScanSearch } from "lucide-react";
import { lazy, type ReactElement, Suspense, useEffect } from "react";
import { select, showPane, useSelection } from "../data/navigation.ts";
import { bisectRun, explainRun, inspectRequest, useInspection } from "../data/overlays.ts";
import { useSession } from "../data/session-context.ts";
import { useIsReadOnly } from "../data/session-queries.ts";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Menu, MenuChoices } from "../ui/menu.tsx";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { RowList } from "./row-list.tsx";
import styles from "./rows.module.css";
import { type RunView, requestBefore, selectionOf, trailOf } from "./run-view.ts";
import { type Filter, KINDS } from "./timeline-rows.ts";
import { useFindings } from "./use-findings.ts";
import { useTimeline } from "./use-timeline.ts";

const Inspector = lazy(async () => ({ default: (await import("../inspector/inspector.tsx")).Inspector }));

const Findings = lazy(async () => ({ default: (await import("./findings.tsx")).Findings }));

const CHOICES = Object.entries(KINDS).map(([value, { label }]) => ({ value: value as Filter["kind"], label }));

/** The button and the commands that act on the current run. */
function RunActions({ view }: { view: RunView }): ReactElement {
  const { runId } = view;
  const selection = useSelection();
  const findings = useFindings(view);
  const selected = selection?.runId === runId ? selection.seq : undefined;
  const step = selection && trailOf(view, selection).at(-1);
  const requestId = requestBefore(view, step?.type === "span" ? step.items[0].seq : step?.seq) ?? requestBefore(view);
  const open = (): void => inspectRequest(requestId ? { runId, requestId } : undefined);
  useCommand({ id: "inspect", title: "Inspect the request", shortcut: "g i", enabled: !!requestId, run: open });
  useCommand({
    id: "next-finding",
    title: "Go to the next finding",
    shortcut: "g f",
    enabled: findings.length > 0,
    run() {
      const next = findings.find(({ seq }) => seq > (selected ?? 0)) ?? findings[0];
      showPane("timeline");
      select(selectionOf(runId, trailOf(view, { seq: next?.seq })));
    },
  });
  const isDone = !useIsReadOnly() && view.events.at(-1)?.type === "run_done";
  // Only a recorded agent itself can go on from its steps.
  const isOwn = useSession(({ runs }) => !runs.current.get(runId)?.recorded);
  useCommand({ id: "bisect", title: "Bisect this run…", enabled: isDone && isOwn, run: () => bisectRun(runId) });
  useCommand({ id: "explain", title: "Explain this run…", enabled: isDone, run: () => explainRun(runId) });
  return <IconButton label="Open the inspector" icon={ScanSearch} disabled={!requestId} onClick={open} />;
}

export function TimelinePane(): ReactElement {
  const timeline = useTimeline();
  const { path, views, rows, cursor, filter, setFilter } = timeline;
  const inspected = useInspection((state) => state.request);
  useEffect(() => () => inspectRequest(undefined), []);
  // The current run is the one with the cursor, or else the last.
  const view = rows.find(({ key }) => key === cursor?.key)?.view ?? views.at(-1);

  const controls = view && (
    <>
      <input
        type="search"
        className={styles.search}
        aria-label="Filter the timeline"
        placeholder="Filter"
        value={filter.text}
        onChange={(event) => setFilter({ ...filter, text: event.target.value })}
      />
      {filter.kind !== "steps" && <span className={styles.kind}>{KINDS[filter.kind].label}</span>}
      <Menu trigger={<IconButton label="Kinds of step" icon={ListFilter} />}>
        <MenuChoices value={filter.kind} choices={CHOICES} onChange={(kind) => setFilter({ ...filter, kind })} />
      </Menu>
      <RunActions view={view} />
    </>
  );

  return (
    <>
      <Pane title="Timeline" aside={controls}>
        <Suspense>{view && <Findings key={view.runId} view={view} />}</Suspense>
        {rows.length ? (
          <RowList timeline={timeline} />
        ) : (
          <Placeholder error={path.error}>
            {view ? "No step matches the filter." : "The steps of each run on this branch appear here as they happen."}
          </Placeholder>
        )}
      </Pane>
      <Suspense>{inspected && <Inspector at={inspected} runs={views} />}</Suspense>
    </>
  );
}
