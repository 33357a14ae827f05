import type { ChildRun } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, ChevronRight } from "lucide-react";
import { Fragment, type ReactElement, useMemo } from "react";
import { client } from "../data/api.ts";
import { openSession, select } from "../data/navigation.ts";
import { useDisclosure } from "../ui/disclosure.ts";
import { describe } from "./describe-span.ts";
import { ItemCells, indentOf } from "./item-cells.tsx";
import styles from "./rows.module.css";
import { type RunView, runViewOf, selectionOf } from "./run-view.ts";
import { eventIn, type Span, spansIn } from "./spans.ts";

const POLL_MS = 1000;

interface ChildSpansProps {
  child: ChildRun;
  /** The run on whose time axis the bars are drawn. */
  root: RunView;
  depth: number;
}

function ChildRow(props: ChildSpansProps & { view: RunView; turn: Span; span: Span }): ReactElement {
  const { child, root, depth, view, turn, span } = props;
  const grandchild = eventIn(span, "subagent");
  const [isOpen, toggle] = useDisclosure(span.key);
  function open(): void {
    openSession(child.childSessionId);
    select({ ...selectionOf(view.runId, [turn, span]), from: undefined });
  }
  return (
    <>
      <div className={styles.row} data-kind={span.kind} data-tone={describe(span, view).tone}>
        <button
          type="button"
          style={indentOf(depth)}
          title={grandchild ? undefined : "Open this step of the sub-agent"}
          aria-expanded={grandchild && isOpen}
          onClick={grandchild ? toggle : open}
        >
          {grandchild ? <ChevronRight /> : <ArrowUpRight />}
          <ItemCells item={span} trail={[turn, span]} view={view} root={root} />
        </button>
      </div>
      {grandchild && isOpen && <ChildSpans child={grandchild} root={root} depth={depth + 1} />}
    </>
  );
}

/** A sub-agent's model calls and tool calls, under the call that started it. */
export function ChildSpans(props: ChildSpansProps): ReactElement {
  const { childSessionId: id, childRunId, agent } = props.child;
  const { data, error } = useQuery({
    queryKey: ["child session", id],
    queryFn: ({ signal }) => client.call("getSession", { id, signal }),
    refetchInterval: ({ state }) => !state.error && state.data?.events?.at(-1)?.type !== "run_done" && POLL_MS,
  });
  const view = useMemo(
    () => runViewOf(childRunId, data?.events, new Map(data?.entries?.map((entry) => [entry.id, entry]))),
    [childRunId, data],
  );
  if (!data) return <p className={styles.usage}>{error?.message ?? "Loading…"}</p>;
  return (
    <section aria-label={`Steps of ${agent ?? "the sub-agent"}`}>
      {spansIn(view.items, "turn").map((turn) => (
        <Fragment key={turn.key}>
          {[...spansIn(turn.items, "model"), ...spansIn(turn.items, "tool")].map((span) => (
            <ChildRow key={span.key} {...props} view={view} turn={turn} span={span} />
          ))}
        </Fragment>
      ))}
    </section>
  );
}
