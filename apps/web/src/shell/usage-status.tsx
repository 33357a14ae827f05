import { isUnfinished, type OutlineEvent, type SessionEntry } from "@coppice/protocol";
import { type ReactElement, useMemo, useState } from "react";
import { usePath } from "../data/path.ts";
import { useIsRecordedAt } from "../data/recording.ts";
import { useIsRunning, useSession, useShownLeafId } from "../data/session-context.ts";
import { useIsReadOnly, useOutlineFetch, useOverview } from "../data/session-queries.ts";
import { useCommand } from "../ui/commands.ts";
import { formatCost, formatUsage } from "../ui/format.ts";
import { CompactDialog } from "./compact-dialog.tsx";
import styles from "./status-bar.module.css";

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Compaction falls due at four fifths, and the meter warns a little before. */
const NEARLY_FULL = 0.7;

interface ContextUse {
  tokens?: number;
  window?: number;
}

function isMeasured(entry: SessionEntry): boolean {
  if (entry.type !== "message") return entry.type === "compaction";
  return entry.message.role === "assistant" && !entry.editedFrom && !isUnfinished(entry.message);
}

/** The provider's count where it gave one, else the run's estimate. */
function contextAt(entry: SessionEntry, events: readonly OutlineEvent[]): ContextUse {
  const index = events.findLastIndex((event) => "entryId" in event && event.entryId === entry.id);
  const own = events[index];
  const request = events.slice(0, index + 1).findLast((event) => event.type === "model_request");
  const window = request?.contextWindow;
  if (own?.type === "compaction") return { tokens: own.tokensAfter, window };
  const usage = entry.type === "message" && entry.message.role === "assistant" ? entry.message.usage : undefined;
  return { tokens: usage ? usage.input + usage.output : request?.contextTokens, window };
}

/** How full the context was at the last reply or compaction on the shown path. */
function useContextUse(): ContextUse {
  const { entries } = usePath(useShownLeafId());
  const outlines = useSession((state) => state.outlines);
  const entry = useMemo(() => entries.findLast(isMeasured), [entries]);
  useOutlineFetch(entry?.runId ?? "");
  return useMemo(
    () => (entry ? contextAt(entry, outlines.current.get(entry.runId ?? "") ?? []) : {}),
    [entry, outlines],
  );
}

function ContextMeter(): ReactElement | null {
  const { tokens, window } = useContextUse();
  if (tokens === undefined) return null;
  return (
    <span className={styles.context} title="Tokens in the model's context on this branch">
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
  const isRecorded = useIsRecordedAt(shownId);
  const isFixed = useIsReadOnly() || isRecorded;
  const enabled = !useIsRunning() && isAtLeaf && !isFixed;
  const open = (): void => setIsOpen(true);
  useCommand({ id: "session.compact", title: "Compact now", enabled, run: open });
  if (!shownId || isFixed) return null;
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
