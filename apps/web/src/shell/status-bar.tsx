import type { ReactElement } from "react";
import { type Connection, useConnection } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { useModelName } from "../data/path.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useIsQueued, useIsWaiting, useLiveForkCount, useLiveRun, useShownLeafId } from "../data/session-context.ts";
import { formatCount } from "../ui/format.ts";
import { useAccountParts } from "../users/parts.ts";
import styles from "./status-bar.module.css";
import { UsageStatus } from "./usage-status.tsx";

const CONNECTION_NAMES: Record<Connection, string> = {
  connecting: "Connecting",
  online: "Ready",
  lost: "Offline",
  unauthorized: "Signed out",
};

const WAITING = IS_READER ? "Waiting for its owner" : "Waiting for you";

const PHASE_NAMES = {
  planning: "Planning",
  thinking: "Thinking",
  tools: "Running tools",
  validating: "Checking the answer",
  compacting: "Compacting",
};

export function StatusBar(): ReactElement {
  const connection = useConnection();
  const isWaiting = useIsWaiting();
  const forkCount = useLiveForkCount();
  const phase = useLiveRun((run) => PHASE_NAMES[run.phase ?? "thinking"]);
  const work = forkCount ? `${formatCount(forkCount, "fork")} running` : phase;
  const activity = useIsQueued() ? "Queued" : isWaiting ? WAITING : work;
  const turn = useLiveRun((run) => run.turn);
  const model = useModelName();
  const info = useServerInfo();
  const leafId = useShownLeafId();
  const account = useAccountParts();
  const isWorking = connection === "online" && activity !== undefined;
  return (
    <footer className={styles.bar}>
      <span
        className={styles.state}
        role="status"
        data-state={isWorking ? (isWaiting ? "waiting" : "working") : connection}
      >
        {isWorking ? activity : CONNECTION_NAMES[connection]}
      </span>
      {isWorking && Boolean(turn) && <span>Turn {turn}</span>}
      <span className={`truncate ${styles.extra}`}>{model}</span>
      {leafId && <UsageStatus />}
      <span className={styles.end}>
        {account && <account.AccountStatus info={account.info} />}
        {info && <span className={styles.version}>Coppice {info.version}</span>}
      </span>
    </footer>
  );
}
