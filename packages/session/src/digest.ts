import { previewOf, textOf } from "@coppice/protocol";
import * as z from "zod";
import { FORMAT_VERSION, type LogRecord, type SessionHeader } from "./records.ts";

const TITLE_LENGTH = 60;

/** What a list of sessions needs to know of each, derived from its log. */
export const SessionDigest = z.object({
  id: z.string(),
  /** Empty until one is given or the first message suggests one. */
  title: z.string(),
  /** Stands in for the title until there is one. */
  firstUpload: z.string().optional(),
  createdAt: z.string(),
  updatedAt: z.string(),
  /** When the session was created or last had a run. Absent if it cannot become the current session. */
  activeAt: z.string().optional(),
  workspace: z.string().optional(),
  machine: z.string().optional(),
  key: z.string().optional(),
  owner: z.string().optional(),
  partOf: z.string().optional(),
});
export type SessionDigest = z.infer<typeof SessionDigest>;

export function digestOfHeader({
  id,
  version,
  title = "",
  createdAt,
  workspace,
  machine,
  key,
  owner,
  partOf,
}: SessionHeader): SessionDigest {
  const canBeCurrent = key === undefined && partOf === undefined && version <= FORMAT_VERSION;
  return {
    id,
    title,
    createdAt,
    updatedAt: createdAt,
    activeAt: canBeCurrent ? createdAt : undefined,
    workspace,
    machine,
    key,
    owner,
    partOf,
  };
}

export function titleOf({ title, firstUpload }: SessionDigest): string {
  return title || firstUpload || "New session";
}

export function updateDigest(digest: SessionDigest, record: LogRecord): void {
  if (record.type === "title") digest.title = record.title;
  if (record.type === "upload" && !digest.title) digest.firstUpload ??= previewOf(record.path, TITLE_LENGTH);
  if (record.type === "run" && digest.activeAt !== undefined) digest.activeAt = record.timestamp;
  if (record.type === "run" && record.queued) digest.title ||= previewOf(record.queued.text, TITLE_LENGTH);
  // Only runs and entries have a parent, so moving the leaf or renaming does not reorder the list.
  if ("parentId" in record) {
    digest.createdAt ||= record.timestamp;
    digest.updatedAt = record.timestamp;
  }
  if (record.type === "message" && record.message.role === "user") {
    digest.title ||= previewOf(textOf(record.message), TITLE_LENGTH);
  }
}

/** The id under which a client asked for something, and the run that it led to. */
export function requestOf(record: LogRecord): [requestId: string, runId: string] | undefined {
  if (record.type === "steer") return [record.requestId, record.runId];
  return record.type === "run" && record.requestId ? [record.requestId, record.id] : undefined;
}
