import { openAsBlob } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { ApiError } from "@coppice/client";
import { counted, hasCode, type ImportReport, messageOf, previewOf, systemCodeOf } from "@coppice/protocol";
import { Connection } from "./connection.ts";
import { escapeControls, printError, styled } from "./terminal.ts";

type Counts = ImportReport["counts"];

interface Source {
  path: string;
  /** It was found in a folder, where other kinds of file are to be expected. */
  wasFound: boolean;
}

const NOT_SEARCHED = new Set([".git", "node_modules"]);

class Importer {
  readonly counts: Counts = { imported: 0, unchanged: 0, skipped: 0, failed: 0 };

  constructor(private readonly connection: Connection) {}

  /** Links are followed only where they are named, so no search goes in a circle. */
  async find(path: string, wasFound = false): Promise<Source[]> {
    try {
      const stats = await stat(path);
      if (stats.isFile()) return [{ path, wasFound }];
      if (!stats.isDirectory()) throw new Error("It is neither a file nor a folder. Save it as a file first.");
      const items = await readdir(path, { withFileTypes: true });
      const wanted = items.filter((item) => item.isFile() || (item.isDirectory() && !NOT_SEARCHED.has(item.name)));
      const found: Source[][] = [];
      for (const name of wanted.map(({ name }) => name).sort()) found.push(await this.find(join(path, name), true));
      return found.flat();
    } catch (error) {
      this.#fail(path, error);
      return [];
    }
  }

  async importFile({ path, wasFound }: Source): Promise<void> {
    try {
      const input = { file: await openAsBlob(path), query: { name: basename(path) } };
      this.#report(await this.connection.call("importSessions", input));
    } catch (error) {
      if (error instanceof ApiError && (error.isPassing || error.status === 401)) throw error;
      if (!(wasFound && hasCode(error, "unknown_format"))) return this.#fail(path, error);
      this.counts.skipped++;
      console.error(styled("dim", "  Skipped: it is in no known format."));
    }
  }

  #report({ sessions, warnings, counts }: ImportReport): void {
    for (const { id, title, entries } of sessions) {
      const news = entries ? counted(entries, "new entry", "new entries") : "unchanged";
      console.log(escapeControls(`${id}  ${previewOf(title) || "Untitled"} (${news})`));
    }
    for (const warning of warnings) console.error(styled("yellow", `  ${warning}`));
    for (const name of ["imported", "unchanged", "skipped", "failed"] as const) this.counts[name] += counts[name];
  }

  #fail(path: string, error: unknown): void {
    this.counts.failed++;
    printError(`${path}: ${systemCodeOf(error) === "ENOENT" ? "There is no such file or folder." : messageOf(error)}`);
  }
}

export async function importSessions(paths: string[]): Promise<void> {
  const connection = await Connection.open();
  const importer = new Importer(connection);
  try {
    const sources = (await Promise.all(paths.map((path) => importer.find(path)))).flat();
    for (const [index, source] of sources.entries()) {
      console.error(styled("dim", `[${index + 1}/${sources.length}] ${source.path}`));
      await importer.importFile(source);
    }
    const { imported, unchanged, failed } = importer.counts;
    if (!(imported + unchanged + failed)) printError(`Found no conversation in ${paths.join(", ")}.`);
  } finally {
    const { imported, unchanged, skipped, failed } = importer.counts;
    console.error(`${imported} imported, ${unchanged} unchanged, ${skipped} skipped, ${failed} failed.`);
    if (failed || !(imported + unchanged)) process.exitCode = 1;
    await connection.close();
  }
}
