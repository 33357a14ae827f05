import type { ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./file-pane.module.css";

/** The refusal of an account ends in the statements that make a better one, to be copied. */
export function DatabaseFailure({ error }: { error: Error }): ReactElement {
  const [cause, statements] = error.message.split(/\n\n(?=CREATE )/);
  return (
    <div className={styles.failure}>
      <Notice tone="danger">{cause}</Notice>
      {statements && <CodeBlock code={statements} language="sql" />}
    </div>
  );
}
