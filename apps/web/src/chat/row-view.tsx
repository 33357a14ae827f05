import { type ReactElement, useMemo } from "react";
import { useDisclosures } from "../ui/disclosure.ts";
import type { ChatRow } from "./chat-rows.ts";
import { LiveMessage } from "./live-message.tsx";
import { AssistantMessageView, NoteView, UserMessageView } from "./messages.tsx";
import { RunEnding } from "./run-ending.tsx";
import { SiblingSwitch } from "./sibling-switch.tsx";
import { StepsLine } from "./steps-line.tsx";

export function useUnfoldedRows(rows: readonly ChatRow[]): ChatRow[] {
  const open = useDisclosures();
  return useMemo(() => rows.filter(({ foldKey }) => !foldKey || open[foldKey]), [rows, open]);
}

export function RowView({ row }: { row: ChatRow }): ReactElement | null {
  switch (row.kind) {
    case "user":
      return <UserMessageView entry={row.entry} />;
    case "assistant":
      return <AssistantMessageView entry={row.entry} results={row.results} />;
    case "note":
      return <NoteView entry={row.entry} />;
    case "steps":
      return <StepsLine foldKey={row.key} entries={row.entries} before={row.before} />;
    case "fork":
      return <SiblingSwitch entry={row.at} />;
    case "ending":
      return <RunEnding run={row.run} isLast={row.isLast} />;
    case "live":
      return <LiveMessage />;
  }
}
