import type { Image, SessionEntry, Usage } from "@coppice/protocol";
import type { RunEndRecord, RunRecord } from "@coppice/session";
import * as z from "zod";

/** A file's first megabyte. */
export interface Head {
  /** Without a byte-order mark or leading white space, and with `\n` for any line end. */
  text: string;
  /** Those of its first lines that are whole JSON objects. */
  records: Record<string, unknown>[];
}

/** Where an entry stands in its tree, and when it was written. */
export type EntryPlace = Pick<SessionEntry, "id" | "parentId" | "timestamp">;

export interface RecordedRun {
  start: RunRecord;
  end?: RunEndRecord;
  /** The usage of model calls that are not turns. */
  usage?: Usage[];
}

/** One conversation as its source has it. The importer checks and repairs it, and makes its runs. */
export interface Conversation {
  /**
   * Stays the same whenever this conversation is read, even after it has grown, and is unique within the format. Where
   * that is impossible, the key `a/b` means a conversation that has grown from the one with the key `a`.
   */
  key: string;
  /** Keys under which it may have been imported before. */
  earlierKeys?: string[];
  /** Its entries are numbered, so the same id in another reading may be another entry. */
  idsArePositions?: boolean;
  /** Default: the start of the first prompt. */
  title?: string;
  /** ISO. Default: the time of the first entry. */
  createdAt?: string;
  /** Default: the last entry. */
  leafId?: string | null;
  /**
   * In file order, with ids that stay the same when the source grows. A parent may come later, or be missing.
   * An unknown `timestamp` is "", and so is an unknown `toolName` of a result.
   */
  entries: SessionEntry[];
  /** For a dropped or merged record, the id that stands for it as a parent, leaf or other target. Chains are followed. */
  aliases?: ReadonlyMap<string, string | null>;
  /** By entry id. */
  labels?: ReadonlyMap<string, string>;
  /** Only from a source that records its runs. The entries then name theirs in `runId`. */
  runs?: ReadonlyMap<string, RecordedRun>;
  /** Why a reply failed, by entry id. */
  errors?: ReadonlyMap<string, string>;
  /** Becomes the setting of its runs. */
  systemPrompt?: string;
  /** The Coppice session that it was exported from, which may still be here. */
  sessionId?: string;
}

/** A conversation that could not be read. The others in its file still come in. */
export interface Unreadable {
  /** A sentence that names the conversation and the cause. */
  failure: string;
}

export interface Format {
  /** As the API reports it. Part of every imported session's key, so it never changes. */
  name: string;
  /** As people call it. */
  title: string;
  recognises(head: Head): boolean;
  /** Awaits often, so that other work goes on. Throws a `CoppiceError` to refuse the file, or the rest of it. */
  read(path: string, tally: Tally): AsyncIterable<Conversation | Unreadable>;
}

const MOST_KINDS = 50;

/** Counts what an import repaired or skipped. */
export class Tally {
  readonly #counts = new Map<string, number>();

  /** `what` reads well before a count, as in "Damaged lines skipped". */
  add(what: string, count = 1): void {
    if (!count) return;
    const kind = this.#counts.has(what) || this.#counts.size < MOST_KINDS ? what : "Other things repaired or skipped";
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + count);
  }

  get warnings(): string[] {
    return [...this.#counts].map(([what, count]) => `${what}: ${count}`);
  }
}

/** Of tokens or money. Some writers put it in quotes. It is bounded, so that sums stay finite. */
export const Amount = z
  .union([z.number(), z.string().transform(Number)])
  .pipe(z.number().min(0).max(Number.MAX_SAFE_INTEGER));
export const Count = Amount.catch(0);

/** From a date's text or epoch milliseconds. Empty if it is neither. */
export function isoTime(time: unknown): string {
  const date = new Date(typeof time === "string" || typeof time === "number" ? time : Number.NaN);
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date.toISOString() : "";
}

/** Undefined for any other URL than an image's `data:` one. */
export function imageIn(url: string): Image | undefined {
  const [prefix, mimeType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? [];
  return prefix && mimeType ? { type: "image", mimeType, data: url.slice(prefix.length) } : undefined;
}
