// Which parts of a log a bundle holds. Both export and import apply this, so nothing else leaves or comes in.
import type { LogRecord } from "@coppice/session";

/** Undefined for a record that stays behind, such as one of permissions. A new type must be listed here to travel. */
export function bundledRecord(record: LogRecord): LogRecord | undefined {
  switch (record.type) {
    case "run": {
      const { type, id, parentId, timestamp, fork, forkId, summarizes, compact, model, recorded, unprepared } = record;
      const kind = { fork, forkId, summarizes, compact, recorded, unprepared };
      return { type, id, parentId, timestamp, model, ...kind, settings: { ...record.settings, model: undefined } };
    }
    case "message":
    case "compaction":
    case "branch_summary":
    case "plan":
    case "verdict":
    case "run_end":
    case "usage":
    case "explanation":
    case "graded":
    case "leaf":
    case "title":
    case "label":
    case "replayed":
    case "left_record":
    case "span":
    case "checkpoint":
    case "restore":
    case "restore_end":
    case "upload":
      return record;
    default:
      return undefined;
  }
}
