import { commandLineOf, RECORDING_KEY, type RunSummary } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { CircleDot } from "lucide-react";
import { type ReactElement, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { client } from "../data/api.ts";
import { showPane, viewNode } from "../data/navigation.ts";
import { inspectRequest } from "../data/overlays.ts";
import { useNode } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import styles from "./recording.module.css";
import { useAgentRuns } from "./runs.ts";

const ROLE_NAMES = { main: "Run", subagent: "Sub-agent", side: "Side request", raw: "Raw request" };

function Aside({ run, onOpened }: { run: RunSummary; onOpened(): void }): ReactElement {
  const { runId, leafId, parentId, model, status, startedAt, recorded } = run;
  const last = useNode(leafId === parentId ? undefined : leafId);
  const open = useMutation({
    async mutationFn() {
      if (last) return viewNode(last.id);
      const [request] = (await client.call("runRequests", { id: runId, query: {} })).requests;
      if (!request) throw new Error("That request was not stored.");
      showPane("timeline");
      inspectRequest({ runId, requestId: request.requestId });
    },
    onSettled: onOpened,
  });
  const facts = [new Date(startedAt).toLocaleTimeString(), status !== "completed" && status, last?.preview ?? model];
  return (
    <li>
      {ROLE_NAMES[recorded?.role ?? "main"]}
      <span className="truncate">{facts.filter(Boolean).join(" · ")}</span>
      <Button onClick={() => open.mutate()}>Open</Button>
    </li>
  );
}

/** Says in the header what is recorded, and leads to the requests that the chat leaves out. */
export function RecordingButton(): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  const runs = useAgentRuns();
  const { client: clientName, command } =
    runs.findLast(({ recorded }) => recorded?.client ?? recorded?.command)?.recorded ?? {};
  const asides = runs.filter(({ recorded }) => recorded?.role !== "main").reverse();
  const agent =
    clientName ??
    command
      ?.slice(0, 2)
      .map((word) => word.split("/").at(-1))
      .join(" ");
  const title = agent ? `Recording of ${agent}` : "Recording";
  const close = (): void => setIsOpen(false);
  return (
    <>
      <Button variant="quiet" icon={CircleDot} title={title} onClick={() => setIsOpen(true)}>
        Recording
      </Button>
      {isOpen && (
        <Dialog title={title} isWide onClose={close}>
          <div className={styles.stack}>
            <p>The agent runs its own code and tools. Coppice keeps what passes between it and the model.</p>
            {command && <CodeBlock code={commandLineOf(command)} language="bash" />}
            {asides.length > 0 ? (
              <ul className={styles.asides} aria-label="Requests beside the conversation">
                {asides.map((run) => (
                  <Aside key={run.runId} run={run} onOpened={close} />
                ))}
              </ul>
            ) : (
              <p>There are no sub-agents, side requests or raw requests.</p>
            )}
            <div className={styles.buttons} data-end>
              <Button onClick={close}>Close</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function WaitingForAgent(): ReactElement {
  const name = useOverview().data?.key?.replace(RECORDING_KEY, "");
  const hasRequests = useAgentRuns().length > 0;
  return (
    <>
      <h2>Waiting for the agent's first request</h2>
      <p>
        What {name ? <code>{name}</code> : "it"} sends to its model shows here as it happens.
        {hasRequests && " Requests that were no conversation are under Recording, in the header."}
      </p>
    </>
  );
}
