import type { CaseRow, TrialPlace } from "@coppice/protocol";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { urlOfSession } from "../data/navigation.ts";
import { Link } from "../ui/link.tsx";
import { CaseDialog } from "./case-dialog.tsx";
import { gistOf, TrialMarks } from "./grades.tsx";
import styles from "./grid.module.css";
import type { Results } from "./queries.ts";

const ROW_HEIGHT = 52;
/** Cases are fetched in multiples of this, so that a little scrolling asks for nothing. */
const STEP = 10;
export const FIRST_RANGE = { offset: 0, limit: 2 * STEP };

function Cell({ cell, running }: { cell: CaseRow["cells"][number]; running: TrialPlace[] }): ReactElement {
  const { trials, change, omitted = { passed: 0, failed: 0, error: 0 } } = cell;
  const count = (outcome: keyof typeof omitted): number =>
    trials.filter((trial) => trial.outcome === outcome).length + omitted[outcome];
  const graded = count("passed") + count("failed");
  const telling =
    trials.find(({ outcome }) => outcome === "failed") ??
    trials.find(({ outcome }) => outcome === "error") ??
    trials[0];
  const unfinished = running.filter(({ sessionId }) => !trials.some((trial) => trial.sessionId === sessionId));
  const opened = telling ?? unfinished[0];
  const gist = telling ? gistOf(telling) : "Running…";
  return (
    <td className={styles.cell} data-change={change}>
      <div>
        {graded > 0 && (
          <span className={styles.tally}>
            {count("passed")}/{graded}
          </span>
        )}
        <TrialMarks trials={trials} running={unfinished} />
        {change && (
          <span className={styles.change}>
            {change === "better" ? <ArrowUp /> : <ArrowDown />}
            {change}
          </span>
        )}
      </div>
      {opened && (
        <Link
          className={`${styles.gist} truncate`}
          href={urlOfSession(opened.sessionId)}
          title={gist}
          dir="auto"
          data-stop
        >
          {gist}
        </Link>
      )}
    </td>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const cell = event.target instanceof Element && event.target.closest<HTMLTableCellElement>("th, td");
  if (!cell || event.altKey || event.metaKey) return;
  const column = [...(cell.parentElement?.children ?? [])].indexOf(cell);
  const next = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: cell.parentElement?.previousElementSibling?.children[column],
    ArrowDown: cell.parentElement?.nextElementSibling?.children[column],
  }[event.key]?.querySelector<HTMLElement>("[data-stop]");
  if (next) event.preventDefault();
  next?.focus();
}

interface GridProps {
  results: Results;
  /** What scrolls, which also holds what stands above the grid. */
  viewport: HTMLElement | null;
  onRangeShown(range: typeof FIRST_RANGE): void;
}

/** Cases down the side and variants across. Only the rows in view are fetched and drawn. */
export function Grid({
  results: { experiment, cases, offset, total },
  viewport,
  onRangeShown,
}: GridProps): ReactElement {
  const { variants, running } = experiment;
  const body = useRef<HTMLTableSectionElement>(null);
  const [top, setTop] = useState(0);
  const [opened, setOpened] = useState<CaseRow>();
  useLayoutEffect(() => setTop(body.current?.offsetTop ?? 0));
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => viewport,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: () => viewport?.scrollTop ?? 0,
    scrollMargin: top,
    overscan: 4,
    useFlushSync: false,
  });
  const items = list.getVirtualItems();
  const from = Math.floor((items[0]?.index ?? 0) / STEP) * STEP;
  const limit = Math.max(FIRST_RANGE.limit, Math.ceil(((items.at(-1)?.index ?? 0) + 1) / STEP) * STEP - from);
  useEffect(() => onRangeShown({ offset: from, limit }), [from, limit, onRangeShown]);

  return (
    <>
      <table
        className={styles.grid}
        style={{ "--variants": variants.length, "--row": `${ROW_HEIGHT}px` } as CSSProperties}
        aria-label="Cases"
        aria-rowcount={total + 1}
      >
        <thead>
          <tr>
            <th scope="col">Case</th>
            {variants.map(({ name }) => (
              <th key={name} scope="col" className="truncate" title={name}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body} style={{ height: total * ROW_HEIGHT }} onKeyDown={moveFocus}>
          {items.map(({ index }) => {
            const row = cases[index - offset];
            if (!row) return null;
            const [title, detail] = /^\d+$/.test(row.id) ? [row.preview, `Case ${row.id}`] : [row.id, row.preview];
            return (
              <tr key={row.id} aria-rowindex={index + 2} style={{ top: index * ROW_HEIGHT }}>
                <th scope="row">
                  <button
                    type="button"
                    title="All its trials, with their grades"
                    data-stop
                    onClick={() => setOpened(row)}
                  >
                    <span className="truncate" dir="auto">
                      {title}
                    </span>
                    <small className="truncate">{detail !== title && detail}</small>
                  </button>
                </th>
                {variants.map(({ name }, column) => (
                  <Cell
                    key={name}
                    cell={row.cells[column] ?? { trials: [] }}
                    running={running.filter(({ caseId, variant }) => caseId === row.id && variant === name)}
                  />
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {opened && <CaseDialog experiment={experiment} row={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
