import type { ReactElement } from "react";
import stripAnsi from "strip-ansi";
import styles from "./live-output.module.css";

const MOST_CHARACTERS = 8000;

/** The last lines as a terminal would leave them: a progress bar that redraws its line shows its latest state. */
function lastLines(output: string, count: number): string {
  const lines = stripAnsi(output.slice(-MOST_CHARACTERS)).trimEnd().split("\n").slice(-count);
  return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}

export function LiveOutput({ output, lines }: { output: string; lines: number }): ReactElement {
  return (
    <pre className={styles.output} role="log" aria-label="Latest output" aria-live="off">
      {lastLines(output, lines)}
    </pre>
  );
}
