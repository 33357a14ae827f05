import { mayNameTool, type SettingsChange } from "@coppice/protocol";
import { useEffect, useMemo } from "react";
import { client, queryClient } from "./api.ts";
import { changesSaved } from "./changes-before-runs.ts";
import { usePathSettings, useRecordedModel } from "./path.ts";
import { takeOverOf } from "./recording.ts";
import { toolsQuery, useServerInfo } from "./server-queries.ts";
import { useSessionStore } from "./session-context.ts";
import {
  changeOf,
  differingNames,
  formOf,
  problemsOf,
  type SettingName,
  SettingsEdits,
  type SettingsForm,
} from "./settings-form.ts";
import { storeBySession } from "./store-by-session.ts";

const pending = storeBySession<SettingsEdits>("settings", SettingsEdits, {});

const DEFAULT_FORM = formOf({});

interface Settings {
  /** What the shown path inherits, with the user's changes laid over it. */
  form: SettingsForm;
  problems: Partial<Record<SettingName, string>>;
  /** Those that differ from the server's default. */
  customised: SettingName[];
  /** Those that differ from what the shown path ran with. */
  unused: SettingName[];
  edit(edits: SettingsEdits): void;
  discardEdits(): void;
  /** Pins the settings on screen as edits, before the leaf moves to a node that does not inherit them. */
  carryOver(): void;
}

export function useSettings(): Settings {
  const { sessionId } = useSessionStore();
  const inherited = usePathSettings();
  const edits = pending.use(sessionId);
  return useMemo(() => {
    const form = formOf(inherited ?? {}, edits);
    return {
      form,
      problems: problemsOf(form),
      customised: differingNames(form, DEFAULT_FORM),
      unused: differingNames(form, formOf(inherited ?? {})),
      edit: (more) => pending.update(sessionId, (before) => ({ ...before, ...more })),
      carryOver: () => pending.update(sessionId, () => form),
      discardEdits: () => pending.update(sessionId, () => ({})),
    };
  }, [sessionId, inherited, edits]);
}

interface NextModel {
  name: string | undefined;
  /** It was chosen, and no run on this path has used it yet. */
  isPending: boolean;
}

export function useNextModel(): NextModel {
  const { form, unused } = useSettings();
  const info = useServerInfo();
  const recordedModel = useRecordedModel();
  return { name: form.model?.trim() || recordedModel || info?.model, isPending: unused.includes("model") };
}

/** Drops an edit once the path has run with it, so that each branch shows its own settings again. */
export function useDropAppliedEdits(): void {
  const { sessionId } = useSessionStore();
  const inherited = usePathSettings();
  useEffect(() => {
    if (!inherited) return;
    pending.update(sessionId, (edits) => {
      const unused = differingNames(formOf(inherited, edits), formOf(inherited));
      return Object.fromEntries(unused.map((name) => [name, edits[name]]));
    });
  }, [sessionId, inherited]);
}

/** Gives another session what was chosen in the model picker. */
export function passModelTo(sessionId: string, { model, reasoningEffort }: SettingsForm): void {
  pending.update(sessionId, (edits) => ({ ...edits, model, reasoningEffort }));
}

export function moveEditsToSession(sessionId: string): void {
  pending.update(sessionId, () => pending.get(undefined));
  pending.update(undefined, () => ({}));
}

/** The settings on screen at an entry, in full. The server is asked what it inherits, as the page may not know yet. */
export async function settingsToSend(
  sessionId: string | undefined,
  leafId: string | null | undefined,
): Promise<SettingsChange> {
  const edits = pending.get(sessionId);
  // Every run is started with these settings, so none overtakes a change of mode or leaf.
  await changesSaved(sessionId);
  const page =
    sessionId && leafId !== null
      ? await client.call("sessionPath", { id: sessionId, query: { to: leafId, limit: 1 } })
      : undefined;
  const form = formOf(page?.settings ?? {}, edits);
  const problems = Object.values(problemsOf(form));
  if (problems.length) throw new Error(`${problems.join(" ")} Change it in the settings.`);

  if (page?.isRecorded && !takeOverOf(sessionId)) {
    const { model, temperature, maxTokens, systemPrompt } = form;
    return changeOf({ ...DEFAULT_FORM, model, temperature, maxTokens, systemPrompt });
  }

  // The path may name a tool that has since gone, which a request must not.
  const list = await queryClient
    .ensureQueryData(toolsQuery(sessionId))
    // A refresh may cancel the query above, which must not stop the message from being sent.
    .catch(() => client.call("listTools", { query: { sessionId } }));
  const { tools, toolsOff, toolDescriptions } = form;
  return changeOf({
    ...form,
    tools: tools?.filter((name) => mayNameTool(list, name)) ?? null,
    toolsOff: toolsOff?.filter((name) => mayNameTool(list, name)) ?? null,
    toolDescriptions:
      toolDescriptions &&
      Object.fromEntries(Object.entries(toolDescriptions).filter(([name]) => mayNameTool(list, name))),
  });
}
