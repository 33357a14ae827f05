import type { AgentEvent, Image, Text } from "@coppice/protocol";
import {
  compiled,
  AgentEvent as EventSchema,
  fileUrlOf,
  makeRunId,
  PART_MARK,
  sessionIdOfRun,
} from "@coppice/protocol";
import { isDeeperThan, LogRecord, newId } from "@coppice/session";
import { isoTime, Tally } from "../imports/format.ts";
import { sendable } from "../imports/repair.ts";
import { damaged, SOME_WORKSPACE } from "./layout.ts";
import { mapParts, type Part, withoutPrivateParts } from "./private-parts.ts";
import { bundledRecord } from "./records.ts";

/** Well above the deepest arguments that a tool takes. */
const MOST_LEVELS = 200;

const recordSchema = compiled(LogRecord);
const eventSchema = compiled(EventSchema);

export function refuseIfTooDeep(line: unknown): void {
  if (isDeeperThan(MOST_LEVELS, line)) throw damaged(`a line is nested over ${MOST_LEVELS} levels deep`);
}

function refuseIfOutside(path: string): void {
  const isPlain = (name: string): boolean => !/^(\.{0,2}|\.git)$|\0/i.test(name);
  if (path.split("/").every(isPlain)) return;
  throw damaged(`the path ${JSON.stringify(path.slice(0, 200))} leads outside the workspace's files`);
}

/** Checks a bundle's lines, and rewrites every id in them to refer to the new sessions on this server. */
export class Adoption {
  readonly tally = new Tally();
  readonly #sessionIds = new Map<string, string>();

  /** The first of `sourceIds` becomes `rootId`, whose workspace is `folder`. */
  constructor(
    sourceIds: readonly string[],
    private readonly rootId: string,
    private readonly folder: string,
  ) {
    for (const [index, id] of sourceIds.entries())
      this.#sessionIds.set(id, index ? rootId + PART_MARK + newId() : rootId);
    if (this.#sessionIds.size < sourceIds.length) throw damaged("it holds a session twice");
  }

  sessionId(sourceId: string): string {
    return this.#sessionIds.get(sourceId) ?? `${this.rootId}${PART_MARK}missing`;
  }

  /** With `sessionId`, the run is that session's, whatever its id says. */
  runId(sourceId: string, sessionId = this.sessionId(sessionIdOfRun(sourceId))): string {
    const suffix = sourceId.slice(sourceId.lastIndexOf(".") + 1);
    if (!/^[\w-]{1,60}$/.test(suffix)) throw damaged(`${JSON.stringify(sourceId.slice(0, 100))} is no run's id`);
    return makeRunId(sessionId, suffix);
  }

  /** Undefined for a record that a bundle is not allowed to hold. */
  record(line: unknown, sessionId: string): LogRecord | undefined {
    refuseIfTooDeep(line);
    const parsed = recordSchema().safeParse(line).data;
    const record = parsed && bundledRecord(parsed);
    if (!record) return void this.tally.add("Unknown or malformed records skipped");
    if (record.type === "upload") refuseIfOutside(record.path);
    if (record.type === "upload" && record.copy) record.copy.mode &= 0o777;
    if (record.type === "run") record.id = this.runId(record.id, sessionId);
    return this.#adopt(record, sessionId);
  }

  event(line: unknown, sessionId: string): AgentEvent {
    refuseIfTooDeep(line);
    const event = eventSchema().safeParse(line).data;
    if (!event || !isoTime(event.timestamp)) throw damaged("an event cannot be read");
    return this.#adopt(event, sessionId);
  }

  #adopt<Value>(value: Value, sessionId: string): Value {
    const inFolder = (text: string): string => text.replaceAll(SOME_WORKSPACE, () => this.folder || SOME_WORKSPACE);
    return mapParts(value, inFolder, (given) => {
      const part = withoutPrivateParts(given);
      if (part.type === "image") return sendable(part as Text | Image, this.tally);
      if (typeof part.runId === "string") part.runId = this.runId(part.runId, sessionId);
      if (typeof part.sessionId === "string") part.sessionId = sessionId;
      if (typeof part.childSessionId === "string") {
        const childId = this.sessionId(part.childSessionId);
        Object.assign(part, { childSessionId: childId, childRunId: this.runId(String(part.childRunId), childId) });
      }
      return typeof part.url === "string" ? artifactIn(sessionId, part) : part;
    });
  }
}

/** Rebuilds an artifact's URL for the new session. A URL that names another session's state opens nothing. */
function artifactIn(sessionId: string, artifact: Part): Part {
  const name = String(artifact.name).toWellFormed();
  refuseIfOutside(name);
  const state = /\?at=([0-9a-f]{64})$/.exec(String(artifact.url))?.[1];
  return { ...artifact, url: fileUrlOf(sessionId, name, state) };
}
