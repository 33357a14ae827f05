import { addUsage, NO_USAGE, type RunSummary, type SessionEntry, type TreeNode, type Usage } from "@coppice/protocol";
import { type ReactElement, useMemo } from "react";
import { BranchReader } from "../chat/branch-reader.tsx";
import { IS_READER } from "../data/link.ts";
import { useNodeActions } from "../data/node-actions.ts";
import { usePath } from "../data/path.ts";
import { useIsRunning, useNode, useSession } from "../data/session-context.ts";
import { useLabels } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { formatCost, formatCount } from "../ui/format.ts";
import letterStyles from "../ui/letter.module.css";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./compare.module.css";

/** One of the two branches of a comparison. */
interface Side {
  letter: "A" | "B";
  leafId: string;
  /** Below the point where the two diverge. */
  nodes: readonly TreeNode[];
  /** The last run on its path, whose settings are the branch's. */
  run: RunSummary | undefined;
  usage: Usage;
  /** The start of a long branch is not fetched yet, so its usage is higher than this. */
  isPartial: boolean;
}

/** A run wholly on this side counts with its plan, verdicts and summaries. Of other runs only replies count. */
function usageOf(entries: readonly SessionEntry[], shared: number, runs: ReadonlyMap<string, RunSummary>): Usage {
  const own = entries.slice(shared);
  const isPrompt = (entry: SessionEntry): boolean => entry.type === "message" && entry.message.role === "user";
  const parting = entries[shared - 1];
  const splitRunId = parting && !isPrompt(parting) ? parting.runId : undefined;
  const whole = own.flatMap(({ id, runId = "" }) => {
    const run = runs.get(runId);
    return run?.leafId === id && run.endedAt && runId !== splitRunId ? run : [];
  });
  const counted = new Set<string | undefined>(whole.map(({ runId }) => runId));
  const replies = own.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "assistant" && !counted.has(entry.runId) ? entry.message : [],
  );
  return [...whole, ...replies].reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
}

export function useSide(letter: Side["letter"], leafId: string, nodes: readonly TreeNode[]): Side {
  const { entries } = usePath(leafId);
  const runId = entries.findLast((entry) => entry.runId)?.runId;
  const runs = useSession((state) => state.runs);
  return useMemo(() => {
    const run = runs.current.get(runId ?? "");
    const usage = usageOf(entries, Math.max(0, entries.length - nodes.length), runs.current);
    return { letter, leafId, nodes, run, usage, isPartial: entries.length < nodes.length };
  }, [letter, leafId, nodes, runId, runs, entries]);
}

function describeTokens({ usage: { input, output }, isPartial }: Side): string {
  if (!input && !output) return "no tokens counted";
  return `${isPartial ? "over " : ""}${formatCount(input, "token")} in, ${output.toLocaleString("en")} out`;
}

export function BranchColumn({ side, fromId }: { side: Side; fromId: string | null }): ReactElement {
  const { letter, leafId, nodes, run } = side;
  const leaf = useNode(leafId);
  const isCurrent = useSession((state) => state.leafId === leafId);
  const isRunning = useIsRunning();
  const label = useLabels().get(leafId);
  const { goTo } = useNodeActions();
  const results = nodes.filter((node) => node.kind === "toolResult");
  const failures = results.filter(({ trouble }) => trouble === "error" || trouble === "blocked").length;

  return (
    <section className={styles.column} aria-label={`Branch ${letter}`}>
      <div className={styles.summary}>
        <span className={letterStyles.letter}>{letter}</span>
        <h3 className="truncate">
          {label ?? run?.model ?? `Branch ${letter}`} {isCurrent && <span className={styles.now}>now</span>}
        </h3>
        {!IS_READER && (
          <Button
            disabled={isRunning}
            title={isRunning ? "A run is going on. Wait for it, or stop it." : undefined}
            onClick={() => leaf && goTo(leaf)}
          >
            Go on with {letter}
          </Button>
        )}
        <p>
          {describeTokens(side)}
          {side.usage.cost ? ` · ${formatCost(side.usage.cost)}` : null}
          {results.length > 0 && ` · ${formatCount(results.length, "step")}`}
          {failures > 0 && <span className={styles.failures}>, {failures} failed</span>}
        </p>
      </div>
      {nodes.length ? (
        <BranchReader leafId={leafId} fromId={fromId} />
      ) : (
        <Placeholder>{letter} ends at the last node that the two share.</Placeholder>
      )}
    </section>
  );
}
