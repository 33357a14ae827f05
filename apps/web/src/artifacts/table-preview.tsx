import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { TableView } from "../content/table-view.tsx";
import { client } from "../data/api.ts";
import { Notice } from "../ui/notice.tsx";

export function TablePreview({
  sessionId: id,
  path,
  at,
  version,
}: {
  sessionId: string;
  path: string;
  at?: string;
  version?: string;
}): ReactElement {
  const { data: table, error } = useQuery({
    queryKey: ["table artifact", id, path, at, version],
    queryFn: ({ signal }) => client.call("previewTable", { id, query: { path, at }, signal }),
  });
  if (table) return <TableView table={table} />;
  return error ? <Notice tone="warning">{error.message}</Notice> : <Notice>Reading the table…</Notice>;
}
