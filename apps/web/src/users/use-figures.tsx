import type { UserWithUse } from "@coppice/protocol";
import type { ReactElement } from "react";
import { formatCost } from "../ui/format.ts";
import { describeCost, describeWork, isSpent } from "./use.ts";
import styles from "./users.module.css";

/** A user's use, against their limits. */
export function UseFigures({ user }: { user: UserWithUse }): ReactElement {
  const { use, limits, running } = user;
  const share = isSpent(user) ? 1 : use.month.cost / (limits.monthlyCost ?? Number.POSITIVE_INFINITY);
  return (
    <dl className={styles.figures}>
      <div>
        <dt>This month</dt>
        <dd data-spent={isSpent(user)}>{describeCost(user)}</dd>
        <dd>
          {describeWork(use.month)}
          {limits.monthlyCost !== undefined && (
            <meter aria-label="Share of the limit" value={share} low={0.8} high={0.999} optimum={0} />
          )}
        </dd>
      </div>
      <div>
        <dt>In all</dt>
        <dd>{formatCost(use.total.cost)}</dd>
        <dd>{describeWork(use.total)}</dd>
      </div>
      <div>
        <dt>Running</dt>
        <dd>
          {running}
          {limits.runsAtOnce !== undefined && ` of ${limits.runsAtOnce}`}
        </dd>
      </div>
    </dl>
  );
}
