import type { Cell, Table } from "@coppice/protocol";
import { memo, type ReactElement, useState } from "react";
import { formatCount } from "../ui/format.ts";
import { ShowMore } from "./show-more.tsx";
import styles from "./table-view.module.css";

const CELLS_AT_A_TIME = 2000;
const MOST_ROWS_AT_A_TIME = 100;
const LONGEST_UNTITLED = 40;

/** By the column's type, since large integers and decimals arrive as text. */
function isNumeric(type: string): boolean {
  return /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL(\(.*\))?)$/.test(type);
}

function Value({ cell, type }: { cell: Cell | undefined; type: string }): ReactElement {
  const text = String(cell ?? null);
  return (
    <td data-numeric={isNumeric(type)} data-null={cell === null}>
      <div className="truncate" title={text.length > LONGEST_UNTITLED ? text : undefined}>
        {text}
      </div>
    </td>
  );
}

function sizeOf({ rows, rowCount, columns, isCut }: Table): string {
  const isPart = rowCount === undefined ? isCut : rowCount > rows.length;
  const height = formatCount(rowCount ?? rows.length, "row");
  const first = rowCount === undefined ? "First " : `First ${rows.length.toLocaleString("en")} of `;
  return `${isPart ? first : ""}${height} · ${formatCount(columns.length, "column")}`;
}

/** It scrolls by itself, within `--table-height`. */
export const TableView = memo(function TableView({ table }: { table: Table }): ReactElement {
  const { columns, rows, notes } = table;
  const step = Math.min(MOST_ROWS_AT_A_TIME, Math.ceil(CELLS_AT_A_TIME / columns.length));
  const [steps, setSteps] = useState(1);
  const shown = rows.slice(0, step * steps);
  return (
    <div className={styles.table}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      <div className={styles.scroller} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, type }, index) => (
                <th key={index} scope="col" data-numeric={isNumeric(type)} title={`${name}: ${type}`}>
                  <div className="truncate">{name}</div> <div className={`${styles.type} truncate`}>{type}</div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, rowIndex) => (
              <tr key={rowIndex}>
                {columns.map(({ type }, index) => (
                  <Value key={index} cell={row[index]} type={type} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length > shown.length && (
          <ShowMore count={rows.length - shown.length} unit="row" onClick={() => setSteps(steps + 1)} />
        )}
      </div>
      <div className={styles.foot}>
        <p>{sizeOf(table)}</p>
        {notes.map((note) => (
          <p key={note} role="note">
            {note}
          </p>
        ))}
      </div>
    </div>
  );
});
