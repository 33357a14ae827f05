import { isSqlitePath, isTablePath } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { literal, select } from "./sql.ts";

/** A place where a query names files. */
export interface Reference {
  /** The function that reads them, such as read_csv. Absent for a bare name. */
  reader?: string;
  /** Paths or globs. */
  names: string[];
  /** The reader's named arguments, with their values where those are plain text. */
  options: Map<string, string | undefined>;
  hasAlias: boolean;
  /** Where it is in the query, without its alias. Absent after a bare DESCRIBE or SUMMARIZE. */
  span?: { start: number; end: number };
}

const FILE_READER =
  /^(read_(csv|(nd)?json(_objects)?)(_auto)?|read_(parquet|text|blob|xlsx)|parquet_\w+|sniff_csv|glob)$/;
/** Other table functions can write logs and profiles, or run SQL that has not been looked at. */
const GENERATOR = /^(range|generate_series|unnest|repeat|json_each|json_tree|duckdb_(functions|keywords|types))$/;

const Parsed = z.object({
  error_message: z.string().optional(),
  error_type: z.string().optional(),
  statements: z.array(z.unknown()).default([]),
});
const Located = z.object({ alias: z.string(), query_location: z.number(), query_location_length: z.number() });
const NamedTable = Located.extend({ qualified_name: z.object({ path: z.array(z.string()) }) });
const Call = z.object({
  function_name: z.string(),
  arguments: z.array(z.object({ name: z.string(), expression: z.unknown() })),
});
const TableCall = Located.extend({ function: Call });
const Text = z.object({ literal: z.object({ text: z.string() }) });
const Name = z.object({ column_names: z.array(z.string()) });
const Assignment = z.object({ left: Name, right: z.unknown() });

export function* nodesOf(tree: unknown): Generator<Record<string, unknown>> {
  const pending = [tree];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== "object" || node === null) continue;
    yield { ...node };
    for (const child of Object.values(node)) pending.push(child);
  }
}

function textOf(expression: unknown): string | undefined {
  return Text.safeParse(expression).data?.literal.text ?? Name.safeParse(expression).data?.column_names.join(".");
}

function lengthOfName(text: string): number {
  return /^(?:'[^']*'|"[^"]*"|[^\s'"();,])*/.exec(text)?.[0].length ?? 0;
}

function lengthOfCall(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\/|[()]/g)) {
    if (token === "(") depth++;
    if (token === ")" && --depth === 0) return index + 1;
  }
  return text.length;
}

/** DuckDB's own span is in bytes, and takes in the alias. */
function placeOf(
  node: z.infer<typeof Located>,
  sql: string,
  lengthOf: (text: string) => number,
): Pick<Reference, "hasAlias" | "span"> {
  const { alias, query_location: offset, query_location_length: length } = node;
  const bytes = Buffer.from(sql);
  const start = bytes.subarray(0, offset).toString().length;
  const end = start + lengthOf(bytes.subarray(offset, offset + length).toString());
  return { hasAlias: alias !== "", span: length > 0 ? { start, end } : undefined };
}

function referenceOfCall(node: z.infer<typeof TableCall>, sql: string): Reference[] {
  const reader = node.function.function_name.toLowerCase();
  if (GENERATOR.test(reader)) return [];
  if (!FILE_READER.test(reader)) {
    throw new Error(`The table function ${reader} is not available. Name a file instead: from 'sales.csv'.`);
  }
  const [first, ...rest] = node.function.arguments;
  const list = Call.safeParse(first?.expression).data;
  const items = list?.function_name === "list_value" ? list.arguments : [first];
  const names = items.map((item) => textOf(item?.expression));
  if (!names.every((name) => name !== undefined)) {
    throw new Error(`${reader} takes a path, a glob or a list of them, written out in quotes and not computed.`);
  }
  const options = rest.map(({ name, expression }): [string, string | undefined] => {
    const { left, right = expression } = Assignment.safeParse(expression).data ?? {};
    return [(name || (left?.column_names[0] ?? "")).toLowerCase(), textOf(right)];
  });
  return [{ reader, names, options: new Map(options), ...placeOf(node, sql, lengthOfCall) }];
}

/** A query's syntax tree, from DuckDB's own parser. Refuses any statement that does more than read. */
export async function treeOf(db: DuckDBConnection, sql: string): Promise<unknown> {
  const [row] = await select(db, z.object({ tree: z.string() }), `select json_serialize_sql(${literal(sql)}) as tree`);
  const { error_type, error_message, statements } = Parsed.parse(JSON.parse(row?.tree ?? "{}"));
  if (error_type === "parser") throw new Error(`Parser Error: ${error_message}`);
  if (statements.length !== 1) {
    throw new Error(
      "Only one SELECT, DESCRIBE or SUMMARIZE can be run, and a PIVOT needs its IN list. To save a result, use export_query.",
    );
  }
  return statements;
}

export function referencesIn(tree: unknown, sql: string): Reference[] {
  return [...nodesOf(tree)].flatMap((node): Reference[] => {
    // This function prepares any statement, and preparing some statements writes files.
    if (/^json_serialize_plan$/i.test(String(node.function_name)))
      throw new Error("json_serialize_plan is not available.");
    if (node.type === "TABLE_FUNCTION") return referenceOfCall(TableCall.parse(node), sql);
    if (node.type !== "BASE_TABLE") return [];
    const table = NamedTable.parse(node);
    const name = table.qualified_name.path.join(".");
    return isSqlitePath(name) || isTablePath(name.replace(/\.(gz|zst)$/i, "")) || /\.txt$|\//i.test(name)
      ? [{ names: [name], options: new Map(), ...placeOf(table, sql, lengthOfName) }]
      : [];
  });
}
