/** A link that reads one session. */
export interface Share {
  id: string;
  sessionId: string;
  /** Its session's. */
  owner?: string;
  createdAt: string;
}

/** Who asks. `owner` is whose things they reach: what a session's header has, so none for the administrator. */
export type Caller =
  | { kind: "administrator"; owner?: undefined }
  | { kind: "user"; owner: string }
  | { kind: "share"; owner?: string; share: Share };

export const ADMINISTRATOR: Caller = { kind: "administrator" };
