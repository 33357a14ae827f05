import type { SessionEntry } from "@coppice/protocol";
import { NotebookPen } from "lucide-react";
import type { ReactElement } from "react";
import { Markdown } from "../content/markdown.tsx";
import { viewNode } from "../data/navigation.ts";
import { useSession } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import styles from "./branch-summary.module.css";

export function BranchSummary({ entry }: { entry: Extract<SessionEntry, { type: "branch_summary" }> }): ReactElement {
  const hasBranch = useSession((state) => state.tree.current.nodes.has(entry.fromId));
  return (
    <section className={styles.summary} aria-label="Branch summary">
      <p className={styles.title}>
        <NotebookPen />
        <span>Summary of another branch</span>
        {hasBranch && (
          <Button variant="quiet" onClick={() => viewNode(entry.fromId)}>
            View that branch
          </Button>
        )}
      </p>
      <Markdown text={entry.summary} />
    </section>
  );
}
