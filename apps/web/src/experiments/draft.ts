// The form for a new experiment as it was typed, and the request that it stands for.
import type { Grader, KeptCase, NewExperiment, TestCase, Variant } from "@coppice/protocol";
import { changeOf, formOf, type SettingName, type SettingsEdits } from "../data/settings-form.ts";
import { formatCount } from "../ui/format.ts";

/** Between a typed case and what its answer must contain. Two columns of a spreadsheet are pasted with a tab. */
export const ARROW = "==>";
const EXPECTED = new RegExp(`^(.*\\S)\\s*(?:\\t|${ARROW})\\s*(\\S.*)$`);
/** More cases than this are offered as one choice. */
const MOST_LISTED = 30;

/** Cases that cannot be typed as lines. */
export interface Choice {
  key: string;
  label: string;
  detail?: string;
  cases: TestCase[];
}

export interface VariantDraft {
  key: number;
  name: string;
  /** A setting that is absent is the case's own, or else the server's. */
  edits: SettingsEdits;
}

export interface Draft {
  name: string;
  /** Those that the form was opened with. */
  offered: Choice[];
  chosen: Choice[];
  lines: string;
  variants: VariantDraft[];
  graders: Grader[];
  repeats: string;
  concurrency: string;
  maxCost: string;
  workspace: string;
  machine: string;
  judgeModel: string;
}

function caseOfLine(line: string): TestCase {
  const [, text = line, value] = EXPECTED.exec(line) ?? [];
  return value ? { text, graders: [{ type: "contains", value }] } : { text };
}

function casesOfLines(lines: string): TestCase[] {
  return lines.split("\n").flatMap((line) => (line.trim() ? caseOfLine(line.trim()) : []));
}

/** The case as a typed line. Undefined if parsing that line would not give the same case back. */
function lineOf({ id, text = "", graders = [], ...rest }: TestCase, index: number): string | undefined {
  const line = [text, ...graders.map(({ value }) => value)].join(` ${ARROW} `);
  const isPlain =
    Object.values(rest).every((value) => value === undefined) && (id ?? `${index + 1}`) === `${index + 1}`;
  const same = [graders.length ? { text, graders } : { text }];
  return isPlain && JSON.stringify(casesOfLines(line)) === JSON.stringify(same) ? line : undefined;
}

function choiceOf(key: string, each: TestCase): Choice {
  const { id, text, graders = [] } = each;
  const detail = [id !== text && text, graders.length && formatCount(graders.length, "grader")].filter(Boolean);
  return { key, label: id ?? text ?? "", detail: detail.join(" · "), cases: [each] };
}

export function choiceOfKept({ id, name, sessionId, parentId, text, graders }: KeptCase): Choice {
  return choiceOf(id, { id: name, sessionId, parentId, text, graders });
}

function choicesOf(cases: TestCase[]): Choice[] {
  if (cases.length <= MOST_LISTED) return cases.map((each, index) => choiceOf(`given ${index}`, each));
  return [{ key: "given", label: `The same ${formatCount(cases.length, "case")}`, cases }];
}

function variantDraftOf({ name, external: _, ...settings }: Variant, key: number): VariantDraft {
  const typed = Object.entries(settings).flatMap(([setting, value]) =>
    value === undefined ? [] : [[setting, typeof value === "number" ? String(value) : value]],
  );
  return { key, name, edits: Object.fromEntries(typed) };
}

export function draftOf(spec: NewExperiment, kept?: KeptCase): Draft {
  const lines = spec.cases.map(lineOf);
  const isTyped = !lines.includes(undefined);
  const offered = isTyped ? [] : choicesOf(spec.cases);
  return {
    name: spec.name ?? "",
    offered,
    chosen: kept ? [choiceOfKept(kept)] : offered,
    lines: isTyped ? lines.join("\n") : "",
    variants: spec.variants.map(variantDraftOf),
    graders: spec.graders ?? [],
    repeats: String(spec.repeats ?? 1),
    concurrency: String(spec.concurrency ?? ""),
    maxCost: String(spec.maxCost ?? ""),
    workspace: spec.workspace ?? "",
    machine: spec.machine ?? "",
    judgeModel: spec.judgeModel ?? "",
  };
}

/** Undefined for a field that is left empty. */
export function numberIn(text: string): number | undefined {
  return text.trim() ? Number(text.normalize("NFKC")) : undefined;
}

/** Two kept cases may have one name, and a typed case's number may be taken. */
function withUniqueIds(cases: TestCase[]): TestCase[] {
  const taken = new Set<string>();
  return cases.map((each, index) => {
    const wanted = each.id ?? String(index + 1);
    let id = wanted;
    for (let count = 2; taken.has(id); count++) id = `${wanted.slice(0, 190)} (${count})`;
    taken.add(id);
    return { ...each, id };
  });
}

export function casesOf({ chosen, lines }: Pick<Draft, "chosen" | "lines">): TestCase[] {
  return [...chosen.flatMap(({ cases }) => cases), ...casesOfLines(lines)];
}

export function settingNamesOf(edits: SettingsEdits): SettingName[] {
  return Object.keys(edits) as SettingName[];
}

function variantOf({ name, edits }: VariantDraft): Variant {
  const change = changeOf(formOf({}, edits));
  return { name, ...Object.fromEntries(settingNamesOf(edits).map((each) => [each, change[each]])) };
}

/** The request is not validated here. */
export function requestOf(draft: Draft): NewExperiment {
  return {
    name: draft.name.trim() || undefined,
    cases: withUniqueIds(casesOf(draft)),
    variants: draft.variants.map(variantOf),
    graders: draft.graders,
    repeats: numberIn(draft.repeats),
    concurrency: numberIn(draft.concurrency),
    maxCost: numberIn(draft.maxCost),
    workspace: draft.workspace.trim() || undefined,
    machine: draft.machine.trim() || undefined,
    judgeModel: draft.judgeModel.trim() || undefined,
  };
}
