import { extname } from "node:path";
import { Grader, MOST_CASES, messageOf, TestCase } from "@coppice/protocol";
import * as z from "zod";
import { say } from "../../record/report.ts";
import { decoded, parseSource, readBytes, type Source } from "./source.ts";

const TYPES = Grader.shape.type.options;
const COLUMNS = `id, text, expected, ${TYPES.join(", ")}, not_contains and so on, file:PATH, and notes`;
const Fields = z.record(z.string(), z.unknown());

type Column = { field: "id" | "text" | "notes" } | { grader: Omit<Grader, "value"> } | { file: string };

/** Undefined for a name that means nothing here. */
function columnOf(name: string): Column | undefined {
  const file = /^file\s*:\s*(.+)/i.exec(name)?.[1];
  if (file) return { file };
  const word = name.toLowerCase().replace(/[\s_-]/g, "");
  if (/^(case)?id$/.test(word)) return { field: "id" };
  if (/^(text|prompt|input|question)$/.test(word)) return { field: "text" };
  if (/^(#.*|(note|comment|remark)s?\d*)$/.test(word)) return { field: "notes" };
  const [, not, rest] = /^(not)?(.*?)\d*$/s.exec(word) ?? [];
  const type = rest === "expected" ? "equals" : TYPES.find((each) => each.replace("_", "") === rest);
  return type && { grader: { type, ...(not && { not: true }) } };
}

function isField(name: string, field: string): boolean {
  const column = columnOf(name);
  return column !== undefined && "field" in column && column.field === field;
}

function checkColumns(names: string[], place: string): void {
  const unknown = names.find((name) => !columnOf(name));
  if (unknown !== undefined) {
    const advice = `The columns are ${COLUMNS}. To leave one out, put # before its name`;
    throw new Error(`${place}: there is no column ${JSON.stringify(unknown)}. ${advice}`);
  }
  for (const field of ["id", "text"]) {
    const twins = names.filter((name) => isField(name, field));
    if (twins.length > 1) throw new Error(`${place}: the columns ${twins.join(" and ")} both give the case's ${field}`);
  }
}

/** An empty cell gives nothing. `given` holds the fields that a line of JSON has in their full form. */
function caseOf(cells: [name: string, value: unknown][], given: Record<string, unknown> = {}): unknown {
  const [testCase, graders, files] = [{ ...given }, [given.graders ?? []].flat(), new Map<string, unknown>()];
  for (const [name, value] of cells) {
    const column = value === "" || value === null ? undefined : columnOf(name);
    if (!column) continue;
    if ("grader" in column) for (const each of [value].flat()) graders.push({ ...column.grader, value: each });
    else if ("file" in column) files.set(column.file, value);
    else if (column.field !== "notes") testCase[column.field] = value;
  }
  if (files.size) testCase.files = { ...Object(given.files), ...Object.fromEntries(files) };
  return { ...testCase, ...(graders.length && { graders }) };
}

/** A record may have a case's fields, or a table's columns. */
function fromRecord({ value, placeOf }: Source): Source {
  const { data: fields } = Fields.safeParse(value);
  if (!fields) throw new Error(`${placeOf([])}: a case must be an object, such as {"text": "What is 6*7?"}`);
  const isCell = (name: string): boolean => columnOf(name) !== undefined || !Object.hasOwn(TestCase.shape, name);
  const cells = Object.entries(fields).filter(([name]) => isCell(name));
  checkColumns(
    cells.map(([name]) => name),
    placeOf([]),
  );
  return {
    value: caseOf(cells, Object.fromEntries(Object.entries(fields).filter(([name]) => !isCell(name)))),
    placeOf,
  };
}

function refuseTooMany(file: string, count: number): void {
  if (count > MOST_CASES)
    throw new Error(`${file}:1: it holds ${count} cases, and the limit is ${MOST_CASES}. Split it`);
}

async function fromTable(file: string, bytes: Buffer): Promise<Source[]> {
  const { readTextTable, TableError } = await import("@coppice/tools/text-table");
  const isHeader = (cells: string[]): boolean => cells.some((name) => isField(name, "text"));
  const table = await readTextTable(file, bytes, isHeader).catch((error: unknown) => {
    throw new Error(`${file}:${error instanceof TableError ? error.line : 1}: ${messageOf(error)}`);
  });
  if (!table) throw new Error(`${file}:1: it needs a header with the column "text". The columns are ${COLUMNS}`);
  const { header, rows, notes } = table;
  refuseTooMany(file, rows.length);
  checkColumns(header.cells.filter(Boolean), `${file}:${header.line}`);
  for (const note of notes) say(`${file}: ${note}.`, "yellow");
  for (const { cells, line } of rows) {
    // A first column with no name is the row number that pandas and R write.
    const stray = cells.findIndex((cell, at) => cell && !header.cells[at] && (at > 0 || !/^\d+$/.test(cell)));
    if (stray >= 0) throw new Error(`${file}:${line}: column ${stray + 1} has a value, but no name in the header`);
  }
  return rows.map(({ cells, line }) => ({
    value: caseOf(cells.map((cell, at) => [header.cells[at] ?? "", cell])),
    placeOf: () => `${file}:${line}`,
  }));
}

/** The items of a list in a source. */
export function itemsOf(list: unknown[], placeOf: Source["placeOf"]): Source[] {
  return list.map((value, index) => ({ value, placeOf: (path) => placeOf([index, ...path]) }));
}

/** The cases of a table, of a file with one JSON object on each line, or of a YAML or JSON list. */
export async function readCases(file: string, bytes = readBytes(file)): Promise<Source[]> {
  const extension = extname(file).toLowerCase();
  if (![".jsonl", ".ndjson", ".json", ".yaml", ".yml"].includes(extension)) return fromTable(file, bytes);
  const text = decoded(bytes);
  if (/^\.(jsonl|ndjson)$/.test(extension) && !text.trimStart().startsWith("[")) {
    const lines = text.split("\n").map((line) => line.replace(/^\s*(#|\/\/).*/, ""));
    refuseTooMany(file, lines.filter((line) => line.trim()).length);
    return lines.flatMap((line, at) => (line.trim() ? fromRecord(parseSource(line, file, at + 1)) : []));
  }
  const { value, placeOf } = parseSource(text, file);
  if (!Array.isArray(value)) throw new Error(`${placeOf([])}: it must be a list of cases`);
  return itemsOf(value, placeOf).map(fromRecord);
}
