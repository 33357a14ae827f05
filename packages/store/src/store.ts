import type { AgentEvent, SentRequest, SessionListQuery } from "@coppice/protocol";
import type { Excerpt, LogRecord, SessionDigest, SessionHeader, SessionState } from "@coppice/session";

export interface JournalWriter {
  /** Takes events as JSON. Once it resolves they outlast the process, though not a loss of power. */
  append(events: readonly string[]): Promise<void>;
  /** Makes those so far outlast a loss of power too. */
  sync(): Promise<void>;
  close(): Promise<void>;
}

export interface JournalReader {
  /** The next events, or undefined at the journal's present end. It may be asked again once the journal has grown. */
  next(): Promise<AgentEvent[] | undefined>;
  close(): Promise<void>;
}

export interface SessionList {
  sessions: SessionDigest[];
  nextCursor: string | null;
}

export interface ListQuery extends SessionListQuery {
  /** Only this user's. Default: the administrator's, which have no owner. */
  owner?: string;
  /** Lists the sessions of every owner. Never use it to answer a caller. */
  ofEveryone?: boolean;
  /** Only the sessions that are part of this one. Default: those that are not part of another. */
  partOf?: string;
  /** Only among these. */
  ids?: readonly string[];
}

export type SessionTest = (digest: SessionDigest) => Promise<boolean>;

export interface StoredSession {
  state: SessionState;
  /** A position in the log, which every append changes. What the number means is up to the store. */
  version: number;
}

export interface NewRecords {
  records: LogRecord[];
  version: number;
}

/**
 * A server's hold on a lock that it can lose, as by freezing. A write that is given one is made only while the lock is
 * held, and otherwise throws.
 */
export interface Hold {
  /**
   * Throws if the lock is lost. With the `query` of a transaction, nobody else gets the lock until that has ended, so
   * call it last.
   */
  confirm(query?: (text: string, values: unknown[]) => Promise<unknown[]>): Promise<void>;
}

/** Small JSON values that belong to no session. A collection and an id are made of letters, digits, `_` and `-`. */
export interface Documents {
  /** Undefined if there is none, or it is damaged. */
  get(collection: string, id: string): Promise<unknown>;
  /** Replaces it whole, and resolves once that outlasts a loss of power. */
  put(collection: string, id: string, value: object, hold?: Hold): Promise<void>;
  delete(collection: string, id: string, hold?: Hold): Promise<void>;
  ids(collection: string): Promise<string[]>;
}

/** Where sessions are kept. A write that fails throws `storage_failed`. */
export interface Store {
  readonly documents: Documents;

  /** The session appears with all of `records`, or not at all. */
  create(header: SessionHeader, records?: readonly LogRecord[], hold?: Hold): Promise<SessionDigest>;
  /** Throws `not_found` or `unsupported_version`. Reading changes nothing. */
  read(sessionId: string): Promise<StoredSession>;
  /**
   * The records appended after `version`, or all if it is 0. Called at every request, so an empty answer must be cheap.
   */
  readAfter(sessionId: string, version: number): Promise<NewRecords>;
  /**
   * Gives the new version, once the records outlast a loss of power. Undefined, with nothing written, if the log is no
   * longer at `version`.
   */
  append(sessionId: string, version: number, records: readonly LogRecord[]): Promise<number | undefined>;
  /** Deletes the session and all that belongs to it. */
  delete(sessionId: string, hold?: Hold): Promise<void>;

  /** A cache of a long session's first screen. Undefined unless it was made from the log as that is now. */
  readExcerpt?(sessionId: string): Promise<Excerpt | undefined>;
  /** For a state that came from `read`, has taken in every append since, and stays as it is meanwhile. Never rejects. */
  saveExcerpt?(session: StoredSession): Promise<void>;

  has(sessionId: string): Promise<boolean>;
  /** Undefined if there is no such session. It reads no log that it knows already. */
  findDigest(sessionId: string): Promise<SessionDigest | undefined>;
  /** `accepts` is the last filter, and is called only until the page is full. */
  list(query: ListQuery, accepts?: SessionTest): Promise<SessionList>;
  /** The owner's session that was last created or run in, of those without a key. */
  findCurrent(owner?: string): Promise<string | undefined>;
  /** The run that a client's request id led to, in a session of this owner. Two owners may use the same id. */
  findRequest(requestId: string, owner?: string): Promise<string | undefined>;
  /** The hash of every stored state or file that any log may refer to, damaged and newer logs included. */
  findFileReferences(): Promise<Set<string>>;

  /** A journal has one writer: once it is opened again, the earlier one's appends throw `run_over`. */
  writeJournal(sessionId: string, runId: string): Promise<JournalWriter>;
  /** Undefined if the run has no journal. Without `deltas`, the `*_update` events are left out. */
  readJournal(sessionId: string, runId: string, options: { deltas: boolean }): Promise<JournalReader | undefined>;

  saveRequest(sessionId: string, runId: string, request: SentRequest): Promise<void>;
  /** Equal parts of the requests' bodies may be the same object, so do not modify them. */
  readRequests(sessionId: string, runId: string, requestId?: string): Promise<SentRequest[]>;

  close(): Promise<void>;
}
