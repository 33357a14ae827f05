import type { ReactElement } from "react";
import { useOutlineFetch } from "../data/session-queries.ts";
import { useRecordingParts } from "../recording/index.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { AssistantMessageView, DiscardedReply } from "./assistant-message.tsx";
import type { ChatRow } from "./chat-rows.ts";
import { ExplanationCard } from "./explanation-card.tsx";
import { RunEnding } from "./run-ending.tsx";
import { SiblingSwitch } from "./sibling-switch.tsx";
import { StepsLine } from "./steps-line.tsx";
import { UserMessageView } from "./user-message.tsx";

const useArtifactList = lazyModule(() => import("./artifact-list.tsx"));

function Artifacts({ row }: { row: Extract<ChatRow, { kind: "artifacts" }> }): ReactElement | null {
  const ArtifactList = useArtifactList()?.ArtifactList;
  return ArtifactList ? <ArtifactList foldKey={row.key} artifacts={row.artifacts} /> : null;
}

const useNotes = lazyModule(() => import("./notes.tsx"));

function Aside({ row }: { row: Extract<ChatRow, { kind: "note" | "notice" }> }): ReactElement | null {
  const notes = useNotes();
  if (!notes) return null;
  return row.kind === "note" ? <notes.NoteView entry={row.entry} /> : <notes.NoticeLine notice={row.notice} />;
}

export function RowView({ row }: { row: ChatRow }): ReactElement | null {
  // A run's notices are only in its outline, so fetch that.
  useOutlineFetch(("entry" in row ? row.entry.runId : "run" in row && row.run.runId) || "");
  const recording = useRecordingParts();
  switch (row.kind) {
    case "user":
      return (
        <>
          {recording && <recording.Marks entry={row.entry} />}
          <UserMessageView entry={row.entry} />
        </>
      );
    case "assistant":
      return (
        <>
          {recording && <recording.Marks entry={row.entry} />}
          <AssistantMessageView entry={row.entry} results={row.results} verdict={row.verdict} />
        </>
      );
    case "discarded":
      return <DiscardedReply entry={row.entry} verdict={row.verdict} />;
    case "note":
    case "notice":
      return <Aside row={row} />;
    case "steps":
      return <StepsLine foldKey={row.key} entries={row.entries} before={row.before} />;
    case "artifacts":
      return <Artifacts row={row} />;
    case "fork":
      return <SiblingSwitch entry={row.at} />;
    case "ending":
      return <RunEnding run={row.run} isLast={row.isLast} />;
    case "explanation":
      return <ExplanationCard explanation={row.explanation} />;
    case "live":
      // Drawn at the same position as an entry's view, so that it stays mounted when the draft becomes an entry.
      return (
        <>
          {null}
          <AssistantMessageView />
        </>
      );
  }
}
