import { changeSettings, PART_MARK, quoted, type RunSettings, type TrialPlace, type Variant } from "@coppice/protocol";
import type { ExperimentPlan, StoredCase } from "@coppice/session";

/** One trial of an experiment, whether or not it has run. */
export interface Slot extends TrialPlace {
  testCase: StoredCase;
  settings: Omit<Variant, "name">;
}

/** A trial's session is named for its place, so that it is found again after a crash. */
export function slotAt(
  experimentId: string,
  { cases, variants }: ExperimentPlan,
  caseIndex: number,
  variantIndex: number,
  repeat: number,
): Slot {
  const [testCase, { name, ...settings } = { name: "" }] = [cases[caseIndex], variants[variantIndex]];
  if (!testCase) throw new RangeError(`The experiment has no case ${caseIndex}.`);
  const sessionId = `${experimentId}${PART_MARK}${caseIndex + 1}-${variantIndex + 1}-${repeat}`;
  return { caseId: testCase.id, variant: name, repeat, sessionId, testCase, settings };
}

export function titleOf({ caseId, variant, repeat, testCase }: Slot, { bisect, repeats = 1 }: ExperimentPlan): string {
  if (bisect) return testCase.isFinished ? "The run as it ended" : `From ${caseId}, trial ${repeat}`;
  const name = /^\d+$/.test(caseId) ? caseId : quoted(caseId, 40);
  return `Case ${name} with “${variant}”${repeats > 1 ? `, repeat ${repeat} of ${repeats}` : ""}`;
}

export function settingsOf(
  { testCase, settings: { external: _, ...change } }: Slot,
  plan: ExperimentPlan,
): RunSettings {
  const model = testCase.resend ? undefined : plan.defaultModel;
  return changeSettings({ ...(model && { model }), ...testCase.from?.settings }, change);
}
