import { constants, fsync } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { CoppiceError, makeRunId, writing } from "@coppice/protocol";
import { asLogRecord, FORMAT_VERSION, type LogRecord, SessionHeader, SessionState } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import * as z from "zod";
import type { NewRecords, StoredSession } from "../store.ts";
import { noSuchSession } from "./layout.ts";
import { appendLines, LineReader, parseLine, withFile } from "./lines.ts";

/** All that a header of any version is sure to have. */
const AnyHeader = z.object({ type: z.literal("session"), version: z.number() });

function refuseNewerVersion(id: string, value: unknown): void {
  const version = AnyHeader.safeParse(value).data?.version ?? 0;
  if (version <= FORMAT_VERSION) return;
  throw new CoppiceError(
    "unsupported_version",
    `The session ${id} has format version ${version}, and this Coppice reads up to version ${FORMAT_VERSION}. Upgrade Coppice to open it.`,
  );
}

/** A run's id names its session. In a log that was copied under another name, it must not lead to the original. */
function withRunsOf(sessionId: string, record: LogRecord): LogRecord {
  const own = (runId: string): string => makeRunId(sessionId, runId.slice(runId.lastIndexOf(".") + 1));
  if (record.type === "run") return { ...record, id: own(record.id), requestId: undefined };
  return "runId" in record && record.runId ? { ...record, runId: own(record.runId) } : record;
}

/** A damaged line, the header included, costs that line alone. The file's name, not its header, is the session's id. */
export async function readLog(path: string, id: string): Promise<StoredSession> {
  const reader = await LineReader.open(path);
  if (!reader) throw noSuchSession(id);
  let state: SessionState | undefined;
  let hasValidLine = false;
  let lineNumber = 0;
  let isCopy = false;
  await reader.forEach((line) => {
    lineNumber++;
    if (!line.trim()) return;
    const value = parseLine(line);
    if (!state) {
      refuseNewerVersion(id, value);
      const header = SessionHeader.safeParse(value).data;
      state = new SessionState({ type: "session", version: FORMAT_VERSION, createdAt: "", ...header, id });
      hasValidLine = !!header;
      isCopy = !!header && header.id !== id;
      if (header) return;
      state.warn("The header is damaged. If the session had a folder of its own, it now has a managed workspace.");
    }
    const record = asLogRecord(value);
    if (record) state.apply(isCopy ? withRunsOf(id, record) : record);
    else state.warn(`Line ${lineNumber} of the session's file is damaged, and was skipped.`);
    hasValidLine ||= !!record;
  });
  if (state && hasValidLine) return { state, version: reader.position };
  throw new CoppiceError("not_found", `The file ${id}.jsonl holds no Coppice session. It was left as it is.`);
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
    const file = await open(draft, "wx", 0o600);
    let size = 0;
    try {
      for await (const slice of inSlices([header, ...records])) {
        const bytes = Buffer.from(linesOf(slice));
        await file.writeFile(bytes);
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
  if (process.platform !== "win32") await withFile(path, "r", (fd) => promisify(fsync)(fd));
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
