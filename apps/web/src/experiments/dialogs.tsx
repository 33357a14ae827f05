import type { KeptCase, NewExperiment, SettingsChange } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useExperimentRequest } from "../data/overlays.ts";
import { useRecording } from "../data/recording-queries.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useTree } from "../data/session-queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { BisectDialog } from "./bisect-dialog.tsx";
import { draftOf } from "./draft.ts";
import { casesAt, type Start } from "./entry-case.ts";
import { KeepDialog } from "./keep-dialog.tsx";
import { NewDialog } from "./new-dialog.tsx";
import type { Defaults } from "./variants-editor.tsx";

/** Enough for one case to show a clear change. */
const REPEATS_OF_ONE_CASE = 10;

function twoVariants({ systemPrompt }: Defaults, settings: SettingsChange = {}): NewExperiment["variants"] {
  return [
    { name: "original", ...settings },
    { name: "changed", ...settings, systemPrompt },
  ];
}

interface EntryDialogProps {
  entryId: string;
  keeps: boolean;
  byDefault: Defaults;
  onClose(): void;
}

function EntryDialog({ entryId, keeps, byDefault, onClose }: EntryDialogProps): ReactElement | undefined {
  const { sessionId = "" } = useSessionStore();
  const { tree } = useTree();
  const recording = useRecording();
  const [chosen, setChosen] = useState<{ start: Start; kept: KeptCase }>();
  const { data, error } = useQuery({
    queryKey: ["cases at", sessionId, entryId, keeps],
    queryFn: () => casesAt(sessionId, entryId, tree.current, keeps),
    gcTime: 0,
  });
  if (error)
    return (
      <Dialog title="Test case" onClose={onClose}>
        <Placeholder error={error} />
      </Dialog>
    );
  const start = chosen?.start ?? data?.starts[0];
  if (!data || !start || recording.isLoading) return undefined;
  if (keeps && !chosen)
    return <KeepDialog {...data} onTry={(start, kept) => setChosen({ start, kept })} onClose={onClose} />;

  const defaults = {
    model: data.model ?? byDefault.model,
    areOfEntry: true,
    systemPrompt: data.systemPrompt ?? recording.data?.systemPrompt ?? byDefault.systemPrompt,
  };
  const { name, ...place } = start.testCase;
  const spec = {
    name: chosen?.kept.name ?? name,
    cases: chosen ? [] : [{ id: name, ...place }],
    variants: twoVariants(defaults, start.settings),
    repeats: REPEATS_OF_ONE_CASE,
  };
  return <NewDialog initial={draftOf(spec, chosen?.kept)} defaults={defaults} onClose={onClose} />;
}

/** Whichever dialog was asked for: a new experiment, a case to keep, or a bisect. */
export function ExperimentDialog({ onClose }: { onClose(): void }): ReactElement | undefined {
  const request = useExperimentRequest();
  const info = useServerInfo();
  if (request.kind === "bisect") return <BisectDialog runId={request.runId} onClose={onClose} />;
  if (!info) return undefined;
  const defaults = { model: info.model, systemPrompt: info.systemPrompt };
  if (request.kind !== "new")
    return (
      <EntryDialog entryId={request.entryId} keeps={request.kind === "keep"} byDefault={defaults} onClose={onClose} />
    );
  const spec = request.spec ?? { cases: [], variants: twoVariants(defaults), repeats: 3 };
  return <NewDialog initial={draftOf(spec)} defaults={defaults} onClose={onClose} />;
}
