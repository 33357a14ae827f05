import type { ReactElement } from "react";
import { useSession } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";
import { formatDuration, formatMoment } from "../ui/format.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./rows.module.css";

export function RunHeading({ runId }: { runId: string }): ReactElement {
  const error = useOutlineFetch(runId);
  const run = useSession((state) => state.runs.current.get(runId));
  const isLive = useSession((state) => state.live.some((live) => live.runId === runId));
  return (
    <div className={styles.run}>
      <h3>Run</h3>
      <span className={`${styles.detail} truncate`}>
        {error?.message ?? (run && `${formatMoment(run.startedAt)} · ${run.model}`)}
      </span>
      {isLive && <Spinner />}
      {run?.endedAt && (
        <span className={styles.time}>{formatDuration(Date.parse(run.endedAt) - Date.parse(run.startedAt))}</span>
      )}
    </div>
  );
}
