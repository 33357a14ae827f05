import { constants } from "node:fs";
import { open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { CoppiceError, makeRunId, parseJson } from "@coppice/protocol";
import * as z from "zod";
import { FORMAT_VERSION, LogRecord, SessionHeader } from "../records.ts";
import { SessionState } from "../session-state.ts";
import { noSuchSession } from "./layout.ts";
import { LineReader } from "./line-reader.ts";
import { missingNewline, writing } from "./writing.ts";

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
export async function readLog(path: string, id: string): Promise<SessionState> {
  const reader = await LineReader.open(path);
  if (!reader) throw noSuchSession(id);
  let state: SessionState | undefined;
  let hasValidLine = false;
  let lineNumber = 0;
  let isCopy = false;
  await reader.forEach((line) => {
    lineNumber++;
    if (!line.trim()) return;
    const value = parseJson(line);
    if (!state) {
      refuseNewerVersion(id, value);
      const header = SessionHeader.safeParse(value).data;
      state = new SessionState({ type: "session", version: FORMAT_VERSION, createdAt: "", ...header, id });
      hasValidLine = !!header;
      isCopy = !!header && header.id !== id;
      if (header) return;
      state.warn("The header is damaged. If the session had a folder of its own, it now has a managed workspace.");
    }
    const record = LogRecord.safeParse(value).data;
    if (record) state.apply(isCopy ? withRunsOf(id, record) : record);
    else state.warn(`Line ${lineNumber} of the session's file is damaged, and was skipped.`);
    hasValidLine ||= !!record;
  });
  if (state && hasValidLine) return state;
  throw new CoppiceError("not_found", `The file ${id}.jsonl holds no Coppice session. It was left as it is.`);
}

/** Gives the file's size. */
export function createLog(path: string, header: SessionHeader): Promise<number> {
  return writing(path, async () => {
    const line = `${JSON.stringify(header)}\n`;
    const file = await open(path, "wx", 0o600);
    try {
      await file.writeFile(line);
      await file.datasync();
    } catch (error) {
      await rm(path);
      throw error;
    } finally {
      await file.close();
    }
    await syncFolder(dirname(path));
    return Buffer.byteLength(line);
  });
}

/** A new file's name lasts only once its folder is synced. Windows cannot do that, and does not need to. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Gives the number of bytes added. */
export function appendToLog(path: string, records: readonly LogRecord[]): Promise<number> {
  return writing(path, async () => {
    // Without O_CREAT: a log that was removed must not come back without its header.
    const file = await open(path, constants.O_RDWR | constants.O_APPEND);
    try {
      const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
      const bytes = Buffer.from((await missingNewline(file)) + lines);
      await file.appendFile(bytes);
      await file.datasync();
      return bytes.length;
    } finally {
      await file.close();
    }
  });
}
