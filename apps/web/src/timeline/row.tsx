import { previewOf, textOf } from "@coppice/protocol";
import { ChevronRight, ScanSearch } from "lucide-react";
import { type ComponentProps, memo, type ReactElement } from "react";
import { inspectRequest } from "../data/overlays.ts";
import { useSession } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";
import { formatCount, formatDuration, formatMoment, formatUsage } from "../ui/format.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { Spinner } from "../ui/spinner.tsx";
import { joinParts } from "./describe-event.ts";
import { describe } from "./describe-span.ts";
import { ItemCells, indentOf, useAxis } from "./item-cells.tsx";
import styles from "./rows.module.css";
import { messageAt, type RunView } from "./run-view.ts";
import { eventIn, spansIn, usageIn } from "./spans.ts";
import type { TimelineRow } from "./timeline-rows.ts";
import { isFault, useFindings } from "./use-findings.ts";

const useEventJson = lazyModule(() => import("./event-json.tsx"));
const useChildSpans = lazyModule(() => import("./child-spans.tsx"));

/** Each event gives every run a new view object, but an ended run has not changed and need not be redrawn. */
function isSameEndedRun({ view: before }: { view: RunView }, { view }: { view: RunView }): boolean {
  return before.items === view.items && view.events.at(-1)?.type === "run_done";
}

const RunCells = memo(function RunCells({ view }: { view: RunView }): ReactElement {
  const error = useOutlineFetch(view.runId);
  const run = useSession((state) => state.runs.current.get(view.runId));
  const isLive = useSession((state) => state.live.some((live) => live.runId === view.runId));
  const faults = useFindings(view).filter(isFault).length;
  const axis = useAxis(view);
  const first = view.events.find((event) => event.type === "message_end");
  const asked = useSession(({ entries }) => {
    const prompt = messageAt(entries.current, first?.entryId ?? "");
    return prompt?.role === "user" ? prompt : messageAt(entries.current, run?.parentId ?? "");
  });
  const turns = spansIn(view.items, "turn").length;
  const untitled = !turns && view.events.some(({ type }) => type === "compaction") ? "Compaction" : "Run";
  const isStopped = run?.status === "cancelled" || run?.status === "interrupted";
  return (
    <>
      <strong className="truncate">{(asked?.role === "user" && previewOf(textOf(asked))) || untitled}</strong>
      <span className={`${styles.detail} truncate`}>
        {error?.message ??
          joinParts(
            isStopped && !view.isCut ? run.status : "",
            turns ? formatCount(turns, "turn") : "",
            view.isCut ? "goes on in another branch" : "",
            run?.model,
            run && formatMoment(run.startedAt),
          )}
      </span>
      {faults > 0 && <span className={styles.faults}>{formatCount(faults, "fault")}</span>}
      {isLive && !view.isCut && <Spinner />}
      <span className={styles.time}>{view.events.length > 0 && formatDuration(axis.end - axis.start)}</span>
    </>
  );
}, isSameEndedRun);

function RunUsage({ view }: { view: RunView }): ReactElement | null {
  const usage = usageIn(view.items);
  const [own, delegated] = [usageIn(view.items, "own"), usageIn(view.items, "subagents")];
  return usage ? (
    <p className={styles.usage}>
      {view.isCut ? "On this branch" : "Run total"}: {formatUsage(usage)}
      {own && delegated && (
        <>
          <br />
          Its own: {formatUsage(own)}
          <br />
          Sub-agents: {formatUsage(delegated)}
        </>
      )}
    </p>
  ) : null;
}

/** The scale of the bars below it. */
function Ruler({ view }: { view: RunView }): ReactElement {
  const { start, end } = useAxis(view);
  return (
    <div className={styles.ruler} aria-hidden>
      <span className={styles.legend}>
        <i data-bar="waiting" /> waiting <i data-bar="busy" /> working
      </span>
      <span className={styles.scale}>
        <span>0</span>
        <span>{formatDuration(end - start)}</span>
      </span>
    </div>
  );
}

interface RowProps extends Pick<ComponentProps<"button">, "ref" | "onClick" | "onKeyDown"> {
  row: TimelineRow;
  isSelected: boolean;
}

export function Row({ row: { view, trail, isOpen }, isSelected, ...button }: RowProps): ReactElement {
  const item = trail.at(-1);
  const kind = !item ? "run" : item.type === "span" ? item.kind : "event";
  const requestId = item?.type === "span" ? eventIn(item, "model_request")?.requestId : undefined;
  const tone = item && describe(item, view).tone;
  const child = isOpen && item?.type === "span" ? eventIn(item, "subagent") : undefined;
  const ChildSpans = useChildSpans(child !== undefined)?.ChildSpans;
  const EventJson = useEventJson(isOpen && kind === "event")?.EventJson;
  return (
    <>
      <div className={styles.row} data-kind={kind} data-tone={tone} data-selected={isSelected}>
        <button
          type="button"
          style={indentOf(trail.length)}
          tabIndex={isSelected || !item ? 0 : -1}
          aria-expanded={isOpen}
          aria-current={isSelected}
          {...button}
        >
          <ChevronRight />
          {item ? <ItemCells item={item} trail={trail} view={view} /> : <RunCells view={view} />}
        </button>
        {requestId && (
          <button
            type="button"
            className={styles.inspect}
            aria-label="Inspect the request"
            title="Inspect the request"
            onClick={() => inspectRequest({ runId: view.runId, requestId })}
          >
            <ScanSearch />
          </button>
        )}
      </div>
      {child && ChildSpans && <ChildSpans child={child} root={view} depth={trail.length + 1} />}
      {isOpen && !item && <RunUsage view={view} />}
      {isOpen && !item && view.events.length > 0 && <Ruler view={view} />}
      {isOpen && item && item.type !== "span" && EventJson && <EventJson event={item} view={view} />}
    </>
  );
}
