import { type ReactElement, useMemo } from "react";
import { formatCount } from "../ui/format.ts";
import styles from "./inspector.module.css";
import { type Reading, sharesOf } from "./reading.ts";

export function ContextBar({ reading, inputTokens }: { reading: Reading; inputTokens?: number }): ReactElement {
  const shares = useMemo(() => sharesOf(reading), [reading]);
  const total = shares.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    <section className={styles.context} aria-label="What fills the context">
      <div className={styles.bar}>
        {shares.map(({ name, tokens }) => (
          <i key={name} style={{ flexGrow: tokens }} hidden={!tokens} />
        ))}
      </div>
      <ul>
        {shares.map(({ name, tokens }) => (
          <li key={name}>
            {name} <b>{Math.round((100 * tokens) / Math.max(1, total))}%</b>
          </li>
        ))}
      </ul>
      <p>
        {inputTokens === undefined ? `About ${formatCount(total, "token")}` : formatCount(inputTokens, "input token")}.
        Shares are estimates.
      </p>
    </section>
  );
}
