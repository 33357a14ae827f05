import { type ReactElement, useMemo } from "react";
import { type Connection, useConnection } from "../data/connection.ts";
import { useModelName, usePath } from "../data/path.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useIsWaiting, useLiveRun, useShownLeafId } from "../data/session-context.ts";
import styles from "./status-bar.module.css";

const CONNECTION_NAMES: Record<Connection, string> = {
  connecting: "Connecting",
  online: "Ready",
  lost: "Offline",
  unauthorized: "Signed out",
};

const PHASE_NAMES = {
  waiting: "Waiting for you",
  planning: "Planning",
  thinking: "Thinking",
  tools: "Running tools",
  validating: "Checking the answer",
  compacting: "Compacting",
};

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function Tokens(): ReactElement | null {
  const { entries, hasEarlier } = usePath(useShownLeafId());
  const usages = useMemo(
    () =>
      entries.flatMap(
        (entry) => (entry.type === "message" && entry.message.role === "assistant" && entry.message.usage) || [],
      ),
    [entries],
  );
  const last = usages.at(-1);
  if (!last) return null;
  const total = usages.reduce((sum, { input, output }) => sum + input + output, 0);
  return (
    <>
      <span title="Tokens of the last request on this path">
        <span className={styles.extra}>Last request: </span>
        {compact.format(last.input)} in, {compact.format(last.output)} out
      </span>
      <span title={`Tokens of all requests on ${hasEarlier ? "the loaded part of " : ""}this path`}>
        Path: {compact.format(total)}
        {hasEarlier && "+"}
        <span className={styles.extra}> tokens</span>
      </span>
    </>
  );
}

export function StatusBar(): ReactElement {
  const connection = useConnection();
  const isWaiting = useIsWaiting();
  const phase = useLiveRun((run) => (isWaiting ? "waiting" : (run.phase ?? "thinking")));
  const turn = useLiveRun((run) => run.turn);
  const model = useModelName();
  const info = useServerInfo();
  const isWorking = connection === "online" && phase !== undefined;
  return (
    <footer className={styles.bar}>
      <span
        className={styles.state}
        role="status"
        data-state={isWorking ? (isWaiting ? "waiting" : "working") : connection}
      >
        {isWorking ? PHASE_NAMES[phase] : CONNECTION_NAMES[connection]}
      </span>
      {isWorking && Boolean(turn) && <span>Turn {turn}</span>}
      <span className="truncate">{model}</span>
      <Tokens />
      {info && <span className={styles.version}>Coppice {info.version}</span>}
    </footer>
  );
}
