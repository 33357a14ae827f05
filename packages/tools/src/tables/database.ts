import { parse, resolve } from "node:path";
import { type LocalEntry, LocalFolder, withoutRoot } from "@coppice/machine";
import { CoppiceError, isSqlitePath, isWorkbookPath } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { pruneTableCache } from "./cache.ts";
import { fileSource, type Source } from "./file-source.ts";
import type { JobContext } from "./jobs.ts";
import { type Reference, referencesIn, treeOf } from "./references.ts";
import { asLiteralPath, identifier, literal, select } from "./sql.ts";
import { refuseTextOrder } from "./text-order.ts";

type Use = Reference & { files: LocalEntry[] };

const CSV_READER = /^read_csv(_auto)?$/;
/** The arguments that Coppice's reader takes, with their values. */
const OWN_OPTIONS = new Map([
  ["encoding", /./],
  ["delim", /^[,;|\t]$/],
  ["header", /^(true|false)$/],
  ["auto_detect", /^true$/],
  ["decimal_separator", /^[.,]$/],
  ["dateformat", /^(%d\/%m|%m\/%d)\/%Y$/],
  ["totals", /^(keep|drop)$/],
  ["sheet", /./],
]);
const SAMPLING_READER = /^read_(csv|(nd)?json)(_auto)?$/;

/** From here on DuckDB opens these files and no others, whatever the query turns out to ask for. */
async function confine(db: DuckDBConnection, uses: Use[], own: string[], context: JobContext): Promise<void> {
  const { root, rootThere, scratch } = context;
  const named = uses.flatMap(({ files }) => files).map(({ absolute }) => absolute);
  const exact = [...named, ...own].flatMap((path) => [path, asLiteralPath(path)]);
  const globs = uses.flatMap(({ names }) => names).filter((name) => /[*?[]/.test(name));
  const paths = [...exact, ...globs.map((glob) => resolve(root, withoutRoot(glob, rootThere)))];
  await db.run(`set allowed_paths = [${paths.map(literal)}]; set allowed_directories = [${literal(scratch)}];
    set TimeZone = 'UTC'; set enable_external_access = false; set lock_configuration = true`);
}

function listOf(files: LocalEntry[]): string {
  return `[${files.map(({ absolute }) => literal(asLiteralPath(absolute)))}]`;
}

function unionOf(sources: Source[]): Source {
  return {
    sql: sources.map(({ sql }) => `from (${sql})`).join(" union all by name "),
    notes: sources.flatMap(({ notes }) => notes),
    files: sources.flatMap(({ files = [] }) => files),
    doubts: sources.flatMap(({ doubts = [] }) => doubts),
    sheets: sources[0]?.sheets,
  };
}

async function sourceOf(db: DuckDBConnection, use: Use, context: JobContext, isPreview: boolean): Promise<Source> {
  const { files } = use;
  const [name = ""] = use.names;
  const all = (ending: RegExp): boolean => ending.test(name) || files.every(({ path }) => ending.test(path));
  const through = (reader: string, options = ""): Source => ({
    sql: `from ${reader}(${listOf(files)}, union_by_name=true${options})`,
    notes: [],
  });
  if (use.reader || all(/\.(csv|tsv|txt)(\.gz)?$/i) || files.every(({ path }) => isWorkbookPath(path))) {
    const sources: Source[] = [];
    for (const file of files)
      sources.push(await fileSource(db, file, Object.fromEntries(use.options), context, isPreview));
    return unionOf(sources);
  }
  if (all(/\.parquet$/i)) return through("read_parquet");
  if (all(/\.(json|jsonl|ndjson)(\.gz|\.zst)?$/i)) return through("read_json", ", sample_size=-1");
  if (all(/\.[ct]sv\.zst$/i)) return through("read_csv", ", sample_size=-1");
  if (isSqlitePath(name)) throw new Error(`To query the SQLite file ${name}, give its path as "database".`);
  throw new Error(`${name} is not CSV, TSV, JSON, Parquet or a workbook.`);
}

/** Whether Coppice decides how the files are read. A query that gives other options gets DuckDB's reader as it is. */
function isLeftToUs({ reader, options, files }: Use): boolean {
  if (!reader) return true;
  const [foreign] = [...options].find(([name, value]) => !OWN_OPTIONS.get(name)?.test(value ?? "")) ?? [];
  if (reader !== "read_xlsx")
    return CSV_READER.test(reader) && !foreign && !files.some(({ path }) => /\.zst$/i.test(path));
  if (!foreign) return true;
  throw new Error(
    `read_xlsx cannot take this ${foreign}. It takes sheet, header, totals, decimal_separator and dateformat.`,
  );
}

/** The files that a path or glob stands for. Throws unless all of them are open to tools. */
async function findFiles(db: DuckDBConnection, workspace: LocalFolder, name: string): Promise<LocalEntry[]> {
  const file = await workspace.resolve(name, "read");
  const stats = await file.stat();
  if (stats?.kind === "file") return [file];
  if (stats) throw new Error(`${name} is a folder. Name a file, or a glob such as '${file.path}/*.csv'.`);

  const found = await select(db, z.object({ file: z.string() }), `from glob(${literal(`./${file.path}`)})`);
  if (found.length === 0) {
    throw new CoppiceError("not_found", `No file in the workspace matches ${name}. Paths start at its root.`);
  }
  const refuse = (): never => {
    const cause = "matches files that are hidden from tools or lie outside the workspace";
    throw new CoppiceError("forbidden", `${name} ${cause}. Use a narrower pattern.`);
  };
  return Promise.all(found.map(({ file }) => workspace.resolve(file, "read").catch(refuse)));
}

async function usesIn(db: DuckDBConnection, references: Reference[], context: JobContext): Promise<Use[]> {
  const { root, hidden, rootThere } = context;
  const workspace = await LocalFolder.open({ root, hidden, isManaged: true });
  const uses: Use[] = [];
  for (const reference of references) {
    const files: LocalEntry[] = [];
    for (const name of reference.names) files.push(...(await findFiles(db, workspace, withoutRoot(name, rootThere))));
    uses.push({ ...reference, files });
  }
  return uses;
}

/** A call of DuckDB's own reader, with each name as it is spelled on disk, and types taken from every row. */
function callOf({ reader = "", names, options, files }: Use, written: string, rootThere?: string): string {
  let call = written;
  for (const [index, { path }] of files.entries()) {
    const name = names[index] ?? "";
    if (/\P{ASCII}/u.test(name + path) && !/[*?[]/.test(names.join()))
      call = call.replace(literal(name), () => literal(path));
  }
  for (const name of names) call = call.replace(literal(name), () => literal(withoutRoot(name, rootThere)));
  return SAMPLING_READER.test(reader) && !options.has("sample_size") ? `${call.slice(0, -1)}, sample_size=-1)` : call;
}

/** A bare DESCRIBE or SUMMARIZE cannot be rewritten, so its view takes the file's own name. */
function nameInPlace({ names: [name = ""] }: Use, taken: string[]): string {
  const twin = taken.find((view) => view.toLowerCase() === name.toLowerCase());
  if (twin)
    throw new Error(`${name} and ${twin} differ only in case. Put FROM before each: describe from ${literal(name)}.`);
  return name;
}

/**
 * Prepares a query: finds its files, blocks DuckDB from all others, and replaces each file with a view that reads it
 * through Coppice's reader.
 */
export async function prepare(
  db: DuckDBConnection,
  query: string,
  context: JobContext,
  isPreview = false,
): Promise<Source> {
  const tree = await treeOf(db, query);
  const uses = await usesIn(db, referencesIn(tree, query), context);

  let sql = query;
  const notes = new Set<string>();
  const views = new Map<string, string>();
  const sources = new Map<string, Source>();
  // From the end, so that a change does not move the spans still to come.
  for (const use of uses.sort((a, b) => (b.span?.start ?? 0) - (a.span?.start ?? 0))) {
    const { reader = "", names, options, span, hasAlias } = use;
    if (!isLeftToUs(use)) {
      if (span) {
        const call = callOf(use, sql.slice(span.start, span.end), context.rootThere);
        sql = sql.slice(0, span.start) + call + sql.slice(span.end);
      }
      if (CSV_READER.test(reader)) {
        notes.add(
          `${names.join(", ")}: read by the query's options, so totals, skipped rows and decimal marks were not checked.`,
        );
      }
      continue;
    }
    const key = JSON.stringify([names, [...options], Boolean(reader), Boolean(span)]);
    let view = views.get(key);
    if (!view) {
      // DuckDB's names ignore case but file names do not, so views get numbers as names wherever the query can be
      // rewritten.
      view = span ? `file ${views.size + 1}` : nameInPlace(use, [...views.values()]);
      sources.set(view, await sourceOf(db, use, context, isPreview));
      views.set(key, view);
    }
    // As in DuckDB itself, the columns of 'sales.csv' can be named sales.price.
    const alias = hasAlias ? "" : ` as ${identifier(parse(names[0] ?? view).name)}`;
    if (span) sql = `${sql.slice(0, span.start)} ${identifier(view)}${alias} ${sql.slice(span.end)}`;
  }
  const { files = [], doubts = [], sheets, notes: ownNotes } = unionOf([...sources.values()]);
  // Only a query that has read a file anew can have added to the cache.
  if (files.some((file) => file.startsWith(context.scratch))) await pruneTableCache(context.cache);
  refuseTextOrder(tree, doubts);
  await confine(db, uses, files, context);
  for (const [view, source] of sources) await db.run(`create view ${identifier(view)} as ${source.sql}`);
  return { sql, notes: [...new Set([...notes, ...ownNotes])], sheets };
}
