import { useMemo } from "react";
import { useDisclosures } from "../ui/disclosure.ts";
import type { ChatRow } from "./chat-rows.ts";

export function cardKeyOf(sessionId: string | undefined, toolCallId: string): string {
  return `call ${sessionId} ${toolCallId}`;
}

export function useUnfoldedRows(rows: readonly ChatRow[]): ChatRow[] {
  const open = useDisclosures();
  return useMemo(() => rows.filter(({ foldKey }) => !foldKey || open[foldKey]), [rows, open]);
}
