import type { ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./file-pane.module.css";

/**
 * Shows the failure. If the account was refused, the message ends with SQL that creates a suitable one, shown for
 * copying.
 */
export function DatabaseFailure({ error }: { error: Error }): ReactElement {
  const [cause, statements] = error.message.split(/\n\n(?=CREATE )/);
  return (
    <div className={styles.failure}>
      <Notice tone="danger">{cause}</Notice>
      {statements && <CodeBlock code={statements} language="sql" />}
    </div>
  );
}
