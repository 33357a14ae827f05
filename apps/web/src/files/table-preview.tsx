import type { Table } from "@coppice/protocol";
import { type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { TableView } from "../content/table-view.tsx";
import { formatCount } from "../ui/format.ts";
import { Placeholder } from "../ui/pane.tsx";
import { Tabs } from "../ui/tabs.tsx";
import styles from "./file-pane.module.css";

export const PREVIEW_ROWS = 500;
const MOST_TABS = 8;

interface TablePreviewProps {
  /** What the file has several of. A database's only table is still named, but a workbook's only sheet is not. */
  parts: "Sheets" | "Tables";
  previewOf(sheet?: string): UseQueryOptions<Table>;
  renderFailure(error: Error): ReactNode;
}

/** The first rows of a file, or of one of the sheets of a workbook or the tables of a database. */
export function TablePreview({ parts, previewOf, renderFailure }: TablePreviewProps): ReactElement {
  const [chosen, setChosen] = useState<string>();
  // The first answer names the sheets, so their tabs stay while another loads or fails.
  const { sheet: first, sheets = [] } = useQuery(previewOf()).data ?? {};
  const sheet = chosen !== first && sheets.includes(chosen ?? "") ? chosen : undefined;
  const { data: table, error } = useQuery(previewOf(sheet));
  const content = error ? (
    renderFailure(error)
  ) : !table ? (
    <Placeholder>Reading the table…</Placeholder>
  ) : table.columns.length ? (
    <TableView key={sheet} table={table} />
  ) : (
    <Placeholder>{table.notes.join(" ") || "There is no table to read."}</Placeholder>
  );
  if (!first || sheets.length < (parts === "Tables" ? 1 : 2)) return <>{content}</>;
  if (sheets.length <= MOST_TABS) {
    const tabs = sheets.map((value) => ({ value, label: value }));
    return (
      <Tabs label={parts} tabs={tabs} value={sheet ?? first} onChange={setChosen}>
        {content}
      </Tabs>
    );
  }
  return (
    <>
      <div className={styles.picker}>
        <select aria-label={parts} value={sheet ?? first} onChange={({ target }) => setChosen(target.value)}>
          {sheets.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        {formatCount(sheets.length, parts === "Tables" ? "table" : "sheet")}
      </div>
      <div className={styles.content}>{content}</div>
    </>
  );
}
