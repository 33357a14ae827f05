import { memo, type ReactElement, useMemo } from "react";
import { CopyButton } from "../ui/copy-button.tsx";
import codeStyles from "./code-block.module.css";
import { CodeBlock } from "./code-block.tsx";
import { type DiffLine, diffLinesOf, piecesOf } from "./diff-lines.ts";
import styles from "./diff-view.module.css";
import { ShowMore, useLineLimit } from "./show-more.tsx";

const SIGNS = { added: "+", removed: "−", same: "", note: "" };

const Line = memo(function Line({ line }: { line: DiffLine }): ReactElement {
  const Change = line.kind === "added" ? "ins" : "del";
  return (
    <div className={styles.line} data-kind={line.kind} data-old={line.oldNumber} data-new={line.newNumber}>
      <span className={styles.sign}>{SIGNS[line.kind]}</span>
      <code>
        {piecesOf(line).map(({ text, isChanged }, index) => (isChanged ? <Change key={index}>{text}</Change> : text))}
      </code>
    </div>
  );
});

/** A unified diff, coloured, with the changed part of each line marked. */
export function DiffView({ diff }: { diff: string }): ReactElement {
  const lines = useMemo(() => diffLinesOf(diff), [diff]);
  const [limit, showMore] = useLineLimit();
  if (!lines.length) return <CodeBlock code={diff.trimEnd()} isBare />;
  return (
    <div className={styles.diff}>
      <div className={codeStyles.copy}>
        <CopyButton text={diff} label="Copy the diff" />
      </div>
      {lines.slice(0, limit).map((line, index) => (
        <Line key={index} line={line} />
      ))}
      {lines.length > limit && <ShowMore count={lines.length - limit} unit="line" onClick={showMore} />}
    </div>
  );
}
