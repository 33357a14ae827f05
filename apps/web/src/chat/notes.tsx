import type { Plan, SessionEntry } from "@coppice/protocol";
import { ChevronRight, Info, ListChecks, NotebookPen, Repeat2, RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import { Markdown } from "../content/markdown.tsx";
import { viewNode } from "../data/navigation.ts";
import { useSession } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatDuration, formatShrinking } from "../ui/format.ts";
import type { Note } from "./chat-rows.ts";
import styles from "./notes.module.css";
import type { RunNotice } from "./run-notices.ts";
import foldStyles from "./steps-line.module.css";
import { VerdictBadge } from "./verdict-badge.tsx";

function PlanCard({ plan }: { plan: Plan }): ReactElement {
  return (
    <section className={styles.plan} aria-label="Plan">
      <p>
        <ListChecks />
        <span>Plan</span>
        <strong dir="auto">{plan.goal}</strong>
      </p>
      <ol>
        {plan.steps.map(({ title, purpose }, index) => (
          <li key={index} dir="auto">
            {title} <small>{purpose}</small>
          </li>
        ))}
      </ol>
    </section>
  );
}

function CompactionDivider({ entry }: { entry: Extract<SessionEntry, { type: "compaction" }> }): ReactElement {
  const [isOpen, toggle] = useDisclosure(entry.id);
  const outlines = useSession((state) => state.outlines);
  const event = outlines.current
    .get(entry.runId ?? "")
    ?.filter((event) => event.type === "compaction")
    .find(({ entryId }) => entryId === entry.id);
  return (
    <section className={styles.compaction} aria-label="Compaction">
      <div>
        <button type="button" className={foldStyles.line} aria-expanded={isOpen} onClick={toggle}>
          <ChevronRight />
          <span className="truncate">
            {entry.summary ? "Compacted" : "Oldest turns slid out"} ·{" "}
            {formatShrinking(entry.tokensBefore, event?.tokensAfter)}
          </span>
        </button>
      </div>
      {isOpen && (
        <blockquote>
          <Markdown text={entry.summary || "No summary could be had, so the model no longer sees the oldest turns."} />
          <p>Go back to a node above this one to give the model the full history again.</p>
        </blockquote>
      )}
    </section>
  );
}

function BranchSummary({ entry }: { entry: Extract<SessionEntry, { type: "branch_summary" }> }): ReactElement {
  const hasBranch = useSession((state) => state.tree.current.nodes.has(entry.fromId));
  return (
    <section className={styles.branchSummary} aria-label="Branch summary">
      <p className={styles.branchTitle}>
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

export function NoteView({ entry }: { entry: Note }): ReactElement {
  switch (entry.type) {
    case "plan":
      return <PlanCard plan={entry.plan} />;
    case "compaction":
      return <CompactionDivider entry={entry} />;
    case "verdict":
      return <VerdictBadge verdict={entry} />;
    case "branch_summary":
      return <BranchSummary entry={entry} />;
  }
}

const ICONS = { retry: RotateCw, loop_guard: Repeat2, notice: Info, left_record: Info };

function textOfNotice(notice: RunNotice): string {
  switch (notice.type) {
    case "retry":
      if (!notice.delayMs) return `Attempt ${notice.attempt} failed. ${notice.reason}`;
      return `Attempt ${notice.attempt} failed, with a wait of ${formatDuration(notice.delayMs)} before the next. ${notice.reason}`;
    case "loop_guard":
      return `Loop guard: ${notice.toolName} was not run again, as the same call gave the same result twice.`;
    case "notice":
      return notice.message;
    case "left_record":
      return `The run left the record here. ${notice.reason}`;
  }
}

export function NoticeLine({ notice }: { notice: RunNotice }): ReactElement {
  const Icon = ICONS[notice.type];
  return (
    <p className={styles.line} role="note">
      <Icon />
      <span>{textOfNotice(notice)}</span>
    </p>
  );
}
