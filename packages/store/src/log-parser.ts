import { CoppiceError, makeRunId } from "@coppice/protocol";
import { asLogRecord, FORMAT_VERSION, type LogRecord, SessionHeader, SessionState } from "@coppice/session";
import * as z from "zod";
import { parseLine } from "./json-lines.ts";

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

/** Makes a session of its log's lines. A damaged line, the header included, costs that line alone. */
export class LogParser {
  #state?: SessionState;
  #hasValidLine = false;
  #lineNumber = 0;
  #isCopy = false;

  constructor(private readonly id: string) {}

  /** Gives the line's record, if it has one. */
  add(line: string): LogRecord | undefined {
    const { id } = this;
    this.#lineNumber++;
    if (!line.trim()) return undefined;
    const value = parseLine(line);
    if (!this.#state) {
      refuseNewerVersion(id, value);
      const header = SessionHeader.safeParse(value).data;
      this.#state = new SessionState({ type: "session", version: FORMAT_VERSION, createdAt: "", ...header, id });
      this.#hasValidLine = !!header;
      this.#isCopy = !!header && header.id !== id;
      if (header) return undefined;
      this.#state.warn(
        "The header is damaged. If the session had a folder of its own, it now has a managed workspace.",
      );
    }
    const found = asLogRecord(value);
    const record = found && this.#isCopy ? withRunsOf(id, found) : found;
    if (record) this.#state.apply(record);
    else this.#state.warn(`Line ${this.#lineNumber} of the session's file is damaged, and was skipped.`);
    this.#hasValidLine ||= !!record;
    return record;
  }

  /** `owner` comes from outside the log, so that a damaged header cannot hand the session to someone else. */
  finish(owner: string | undefined): SessionState {
    const state = this.#state;
    if (!state || !this.#hasValidLine)
      throw new CoppiceError("not_found", `The file ${this.id}.jsonl holds no Coppice session. It was left as it is.`);
    if (owner) [state.header.owner, state.digest.owner] = [owner, owner];
    return state;
  }
}
