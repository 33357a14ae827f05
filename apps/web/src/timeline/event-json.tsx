import type { OutlineEvent, RunStreamEvent } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useMemo, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { client } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import styles from "./rows.module.css";
import type { RunView } from "./run-view.ts";

const MAX_DELTAS = 2000;

/** Outlines leave out what these events carry, so they are read from the run's journal. */
const ABRIDGED = new Set<OutlineEvent["type"]>(["message_end", "tool_execution_end", "run_done"]);

/** The events after one `seq` up to another, which must have happened already. */
async function readEvents(
  runId: string,
  [after, last]: [number, number],
  keeps: (event: RunStreamEvent) => boolean,
  signal: AbortSignal,
): Promise<RunStreamEvent[]> {
  const events: RunStreamEvent[] = [];
  for await (const event of client.follow(runId, { after, signal, maxTries: 1 })) {
    if (keeps(event)) events.push(event);
    if (event.seq >= last || events.length === MAX_DELTAS) break;
  }
  return events;
}

/** The message or call that an event is about. */
function subjectOf(event: OutlineEvent | RunStreamEvent): string | undefined {
  return "messageId" in event ? event.messageId : "toolCallId" in event ? event.toolCallId : undefined;
}

function Deltas({ start, end }: { start: OutlineEvent; end: OutlineEvent }): ReactElement {
  const [isWanted, setWanted] = useState(false);
  const isOwn = (event: RunStreamEvent): boolean => "delta" in event && subjectOf(event) === subjectOf(start);
  const { data, error } = useQuery({
    queryKey: ["deltas", start.runId, start.seq],
    enabled: isWanted,
    queryFn: ({ signal }) => readEvents(start.runId, [start.seq, end.seq], isOwn, signal),
  });
  const lines = useMemo(() => data?.map((event) => JSON.stringify(event)).join("\n"), [data]);
  if (error) return <p role="alert">{error.message}</p>;
  if (!data) return <Button onClick={() => setWanted(true)}>Show the deltas</Button>;
  return (
    <>
      <p>
        {data.length === MAX_DELTAS && "The first "}
        {formatCount(data.length, "delta")}, from <code>GET /api/runs/{start.runId}/events</code>
      </p>
      {lines && <CodeBlock code={lines} language="json" />}
    </>
  );
}

export function EventJson({ event, view }: { event: OutlineEvent; view: RunView }): ReactElement {
  const { runId, seq, type } = event;
  const { data, error } = useQuery({
    queryKey: ["event", runId, seq],
    enabled: ABRIDGED.has(type),
    queryFn: ({ signal }) => readEvents(runId, [seq - 1, seq], () => true, signal),
  });
  const json = useMemo(() => JSON.stringify(data?.[0] ?? event, null, 2), [data, event]);
  const [start, end] = [
    (other: OutlineEvent): boolean =>
      other.type === "tool_execution_start" || (other.type === "message_start" && other.role === "assistant"),
    (other: OutlineEvent): boolean => other.type === "tool_execution_end" || other.type === "message_end",
  ].map((isEdge) => view.events.find((other) => isEdge(other) && subjectOf(other) === subjectOf(event)));
  return (
    <div className={styles.json}>
      {error && <p role="alert">Only its outline is shown. {error.message}</p>}
      <CodeBlock code={json} language="json" />
      {start && end && <Deltas start={start} end={end} />}
    </div>
  );
}
