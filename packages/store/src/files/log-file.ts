import { appendFileSync, constants, existsSync, fsync } from "node:fs";
import { mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { writing } from "@coppice/protocol";
import { asLogRecord, type LogRecord, type SessionHeader } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import { parseLine } from "../json-lines.ts";
import { LogParser } from "../log-parser.ts";
import { noSuchSession } from "../names.ts";
import type { NewRecords, StoredSession } from "../store.ts";
import type { Layout } from "./layout.ts";
import { appendLines, LineReader, withFile } from "./lines.ts";

const sync = promisify(fsync);

/** Undefined for the administrator's sessions, and where this copy is lost or damaged. */
export async function readOwner(layout: Layout, id: string): Promise<string | undefined> {
  if (!existsSync(layout.owner(id))) return undefined;
  return /^([\w-]+)\n$/.exec(await readFile(layout.owner(id), "utf8").catch(() => ""))?.[1];
}

/** The owner file is only a second copy, so a failure to write it is ignored. */
export async function keepOwner(layout: Layout, { id, owner }: SessionHeader): Promise<void> {
  if (owner === undefined) return;
  await mkdir(layout.folder(id), { recursive: true, mode: 0o700 })
    .then(() => writeFile(layout.owner(id), `${owner}\n`, { mode: 0o600 }))
    .catch(() => undefined);
}

/** The file's name, not its header, is the session's id. */
export async function readLog(layout: Layout, id: string, giveWay?: () => Promise<void>): Promise<StoredSession> {
  const reader = await LineReader.open(layout.log(id));
  if (!reader) throw noSuchSession(id);
  const parser = new LogParser(id);
  await reader.forEach((line) => void parser.add(line), giveWay);
  return { state: parser.finish(await readOwner(layout, id)), version: reader.position };
}

/** The records after the first `version` bytes. */
export async function readLogAfter(path: string, id: string, version: number): Promise<NewRecords> {
  const reader = await LineReader.open(path, version);
  if (!reader) throw noSuchSession(id);
  const records: LogRecord[] = [];
  await reader.forEach((line) => {
    const record = asLogRecord(parseLine(line));
    if (record) records.push(record);
  });
  return { records, version: (await stat(path)).size };
}

function linesOf(records: readonly (SessionHeader | LogRecord)[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Gives the file's size. A log with records is written under another name, so that no one reads half of it. */
export function createLog(path: string, header: SessionHeader, records: readonly LogRecord[]): Promise<number> {
  return writing(path, async () => {
    const draft = records.length ? `${path}.new` : path;
    const file = await open(draft, "wx", 0o600).catch(async (error: unknown) => {
      // Reuse an empty file left by a crash before its header was written, since a trial gets the same id next time.
      const { size, mtimeMs } = await stat(draft).catch(() => Promise.reject(error));
      if (size > 0 || mtimeMs > performance.timeOrigin) throw error;
      return open(draft, "w");
    });
    let size = 0;
    try {
      for await (const slice of inSlices([header, ...records])) {
        const bytes = Buffer.from(linesOf(slice));
        appendFileSync(file.fd, bytes);
        size += bytes.length;
      }
      await file.datasync();
    } catch (error) {
      await rm(draft);
      throw error;
    } finally {
      await file.close();
    }
    if (draft !== path) await rename(draft, path);
    await syncFolder(dirname(path));
    return size;
  });
}

/** A new file's name lasts only once its folder is synced. Windows cannot do that, and does not need to. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform !== "win32") await withFile(path, "r", (fd) => sync(fd));
}

/** Gives the file's new size. Undefined, with nothing written, if its size is not `version`. */
export function appendToLog(path: string, version: number, records: readonly LogRecord[]): Promise<number | undefined> {
  // Without O_CREAT: a log that was removed must not come back without its header.
  return writing(path, () =>
    withFile(path, constants.O_RDWR | constants.O_APPEND, (fd, size) =>
      size === version ? appendLines(fd, size, linesOf(records), { sync: true }) : undefined,
    ),
  );
}
