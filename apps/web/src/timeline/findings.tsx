import {
  Ban,
  Braces,
  ChevronDown,
  ChevronRight,
  CircleAlert,
  CircleX,
  Coins,
  EyeOff,
  FoldVertical,
  Hash,
  Info,
  type LucideIcon,
  Repeat,
  ScanSearch,
  Scissors,
  WifiOff,
} from "lucide-react";
import { type ReactElement, useState } from "react";
import { FINDING_LABELS, type ShownKind } from "../data/finding-labels.ts";
import { select, useSelection } from "../data/navigation.ts";
import { inspectRequest } from "../data/overlays.ts";
import { formatCount } from "../ui/format.ts";
import styles from "./findings.module.css";
import { type RunView, requestBefore, selectionOf, trailOf } from "./run-view.ts";
import { isFault, type ShownFinding, useFindings } from "./use-findings.ts";

const PAGE_SIZE = 20;

const LOOKS: Record<ShownKind, [icon: LucideIcon, toneOfFault: string]> = {
  hidden_failure: [EyeOff, "danger"],
  unmended_failure: [CircleX, "danger"],
  unsupported_figure: [Hash, "warning"],
  result_cut: [Scissors, "warning"],
  no_network: [WifiOff, "danger"],
  lost_to_compaction: [FoldVertical, "warning"],
  cache_miss: [Coins, "warning"],
  no_tool_call: [Info, "quiet"],
  call_as_text: [Braces, "warning"],
  bad_arguments: [Braces, "danger"],
  tool_failed: [CircleX, "danger"],
  tool_blocked: [Ban, "warning"],
  loop: [Repeat, "warning"],
  truncated: [Scissors, "warning"],
  run_failed: [CircleAlert, "danger"],
};

function FindingRow({ finding, view }: { finding: ShownFinding; view: RunView }): ReactElement {
  const { runId } = view;
  const { kind, seq, message } = finding;
  const [Icon, toneOfFault] = LOOKS[kind];
  const tone = isFault(finding) ? toneOfFault : "quiet";
  const selection = useSelection();
  const requestId = requestBefore(view, seq);
  return (
    <li className={styles.finding} data-tone={tone} data-selected={selection?.runId === runId && selection.seq === seq}>
      <button type="button" title={message} onClick={() => select(selectionOf(runId, trailOf(view, { seq })))}>
        <Icon />
        <span>
          <strong>{FINDING_LABELS[kind]}</strong> {message}
        </span>
      </button>
      {requestId && (
        <button type="button" title="What the model was sent" onClick={() => inspectRequest({ runId, requestId })}>
          <ScanSearch />
          Request
        </button>
      )}
    </li>
  );
}

/** Notes are folded away, except the one kind that is often the whole explanation of what went wrong. */
function isFolded(finding: ShownFinding): boolean {
  return !isFault(finding) && finding.kind !== "no_tool_call";
}

function Rows({ findings, view }: { findings: ShownFinding[]; view: RunView }): ReactElement {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <>
      {findings.slice(0, limit).map((finding) => (
        <FindingRow key={`${finding.kind} ${finding.seq}`} finding={finding} view={view} />
      ))}
      {findings.length > limit && (
        <li className={styles.finding} data-tone="quiet">
          <button type="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show more ({findings.length - limit} left)
          </button>
        </li>
      )}
    </>
  );
}

export function Findings({ view }: { view: RunView }): ReactElement | null {
  const findings = useFindings(view);
  const [isOpen, setIsOpen] = useState(false);
  const notes = findings.filter(isFolded);
  if (!findings.length) return null;
  return (
    <ul className={styles.findings} aria-label="Findings">
      <Rows findings={findings.filter((finding) => !isFolded(finding))} view={view} />
      {notes.length > 0 && (
        <li className={styles.finding} data-tone="quiet">
          <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? <ChevronDown /> : <ChevronRight />}
            {formatCount(notes.length, "note")}
          </button>
        </li>
      )}
      {isOpen && <Rows findings={notes} view={view} />}
    </ul>
  );
}
