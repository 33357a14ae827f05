import { type ReactElement, useState } from "react";
import { useCommand } from "../data/commands.ts";
import { useIsRunning, useSession, useShownLeafId } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { formatCost, formatUsage } from "../ui/format.ts";
import { CompactDialog } from "./compact-dialog.tsx";
import styles from "./status-bar.module.css";
import { useContextUse } from "./use-context-use.ts";

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Compaction falls due at four fifths, and the meter warns a little before. */
const NEARLY_FULL = 0.7;

function ContextMeter(): ReactElement | null {
  const { tokens, window } = useContextUse();
  if (tokens === undefined) return null;
  return (
    <span className={styles.context} title="Tokens in the model's context on this path">
      <span className={styles.extra}>Context </span>
      {window ? (
        <>
          <meter aria-label="Context" value={tokens} max={window} high={window * NEARLY_FULL} />
          {Math.round((tokens / window) * 100)}%
          <span className={styles.extra}>{` · ${short.format(tokens)} of ${short.format(window)}`}</span>
        </>
      ) : (
        <>
          {short.format(tokens)} tokens<span className={styles.extra}>, window unknown</span>
        </>
      )}
    </span>
  );
}

function CompactNow(): ReactElement | null {
  const [isOpen, setIsOpen] = useState(false);
  const shownId = useShownLeafId();
  const isAtLeaf = useSession(({ leafId }) => Boolean(leafId) && leafId === shownId);
  const enabled = !useIsRunning() && isAtLeaf;
  const open = (): void => setIsOpen(true);
  useCommand({ id: "session.compact", title: "Compact now", enabled, run: open });
  if (!shownId) return null;
  return (
    <>
      <button type="button" className={styles.action} aria-label="Compact now" disabled={!enabled} onClick={open}>
        Compact<span className={styles.extra}> now</span>
      </button>
      {isOpen && <CompactDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}

export function UsageStatus(): ReactElement {
  const usage = useOverview().data?.usage;
  return (
    <>
      <ContextMeter />
      <CompactNow />
      {usage && usage.input + usage.output > 0 && (
        <span
          className={usage.cost === undefined ? `truncate ${styles.extra}` : "truncate"}
          title={`All branches of this session: ${formatUsage(usage)}`}
        >
          <span className={styles.extra}>Session: {short.format(usage.input + usage.output)} tokens, </span>
          {formatCost(usage.cost)}
        </span>
      )}
    </>
  );
}
