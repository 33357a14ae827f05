/** A link that reads one session. */
export interface Share {
  id: string;
  sessionId: string;
  /** The owner of the shared session. */
  owner?: string;
  createdAt: string;
}

/**
 * Who is making a request. `owner` is the value in the headers of their sessions, so it is undefined for the
 * administrator.
 */
export type Caller =
  | { kind: "administrator"; owner?: undefined }
  | { kind: "user"; owner: string }
  | { kind: "share"; owner?: string; share: Share };

export const ADMINISTRATOR: Caller = { kind: "administrator" };
