import { LOCAL_MACHINE, type MachineState, type MachineStatus } from "@coppice/protocol";
import { skipToken, useQuery } from "@tanstack/react-query";
import { ChevronDown, Server } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { client, refresh } from "../data/api.ts";
import { useMachines } from "../data/machines.ts";
import { showOverlay } from "../data/overlays.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { SandboxNotice } from "../permissions/sandbox-notice.tsx";
import { openSessionDialog } from "../sessions/session-commands.tsx";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Notice } from "../ui/notice.tsx";
import { Popover } from "../ui/popover.tsx";
import { Advice, StateMark } from "./machine-state.tsx";
import styles from "./machines.module.css";

/** The server stops trying once no one has wanted a machine for a while. An open page does want it. */
const RETRY_MS = 60_000;

const MEANINGS: Record<MachineState, string> = {
  starting: "It is being started or connected to.",
  ready: "This session's files are there, and its commands run there.",
  idle: "It is not connected now, and starts when it is needed.",
  unreachable: "Nothing runs in its place. The chat and the checkpoints can still be read.",
};

/** All that was read from the machine is out of date once it has gone, or is back. */
function useRefreshOnChange(isAway: boolean): void {
  const wasAway = useRef(isAway);
  useEffect(() => {
    if (wasAway.current !== isAway) void refresh();
    wasAway.current = isAway;
  }, [isAway]);
}

function Label({ machine }: { machine?: MachineStatus }): ReactElement {
  return (
    <span className={styles.label}>
      <span className="truncate">{machine?.name ?? "This server"}</span>
      {machine && <StateMark state={machine.state} />}
    </span>
  );
}

function SessionsMachine({
  id,
  machine,
  folder,
}: {
  id: string;
  machine: MachineStatus;
  folder: string;
}): ReactElement {
  const { name, state, problem } = machine;
  const [isOpen, setIsOpen] = useState(false);
  const isAway = state === "unreachable";
  useRefreshOnChange(isAway);
  // Connecting to Daytona starts a paid sandbox, so only SSH machines are retried automatically.
  const isFree = useMachines().data?.find((each) => each.name === name)?.type === "ssh";
  const attempt = useQuery({
    queryKey: ["reach", id],
    queryFn: isAway ? ({ signal }) => client.call("listFiles", { id, query: {}, signal }) : skipToken,
    enabled: isFree,
    refetchInterval: RETRY_MS,
    gcTime: 0,
  });
  function manage(): void {
    setIsOpen(false);
    showOverlay("machines");
  }
  const trigger = (
    <Button variant="quiet" icon={Server} aria-label={`Machine: ${name}, ${state}`} title={problem}>
      <Label machine={machine} />
    </Button>
  );
  return (
    <Popover label="Machine" align="end" trigger={trigger} open={isOpen} onOpenChange={setIsOpen}>
      <div className={styles.panel}>
        <h2>
          {name} <StateMark state={state} />
        </h2>
        {problem && (
          <Notice tone="danger">
            <Advice text={problem} />
          </Notice>
        )}
        <p>{MEANINGS[state]}</p>
        {folder && <code>{folder}</code>}
        <SandboxNotice />
        <div className={dialogStyles.actions}>
          {isAway && (
            <Button onClick={() => void attempt.refetch()}>{attempt.isFetching ? "Trying…" : "Try again"}</Button>
          )}
          <Button onClick={manage}>All machines</Button>
        </div>
      </div>
    </Popover>
  );
}

/** The open session's machine, or the way to choose one for a new session. */
export function MachineButton(): ReactElement | undefined {
  const { sessionId } = useSessionStore();
  const overview = useOverview().data;
  const usual = useServerInfo()?.machine;
  if (sessionId)
    return overview?.machine && <SessionsMachine id={sessionId} machine={overview.machine} folder={overview.folder} />;
  return (
    <Button
      variant="quiet"
      icon={Server}
      aria-label={`Choose a machine: ${usual ? `${usual.name}, ${usual.state}` : "This server"}`}
      title={usual?.problem}
      onClick={() => openSessionDialog({ kind: "folder", machine: usual?.name ?? LOCAL_MACHINE })}
    >
      <Label machine={usual} />
      <ChevronDown />
    </Button>
  );
}
