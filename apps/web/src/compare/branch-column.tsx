import type { ReactElement } from "react";
import { BranchReader } from "../chat/branch-reader.tsx";
import { useIsRunning, useSession } from "../data/session-context.ts";
import { useLabels } from "../tree/labels.ts";
import { useNodeActions } from "../tree/node-actions.ts";
import { Button } from "../ui/button.tsx";
import { formatCost, formatCount } from "../ui/format.ts";
import { Placeholder } from "../ui/pane.tsx";
import styles from "./compare.module.css";
import letterStyles from "./letter.module.css";
import type { Side } from "./use-side.ts";

function describeTokens({ usage: { input, output }, isPartial }: Side): string {
  if (!input && !output) return "no tokens counted";
  return `${isPartial ? "over " : ""}${formatCount(input, "token")} in, ${output.toLocaleString("en")} out`;
}

export function BranchColumn({ side, fromId }: { side: Side; fromId: string | null }): ReactElement {
  const { letter, leafId, nodes, run } = side;
  const leaf = useSession((state) => state.tree.current.nodes.get(leafId));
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
        <Button
          disabled={isRunning}
          title={isRunning ? "A run is going on. Wait for it, or stop it." : undefined}
          onClick={() => leaf && goTo(leaf)}
        >
          Go on with {letter}
        </Button>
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
