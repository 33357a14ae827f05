import * as z from "zod";

/** Where a request names its session: `:id` of the path, the run that `:id` is, or `sessionId` in the query or body. */
export type SessionPlace = "path" | "run" | "query" | "body";

/** Who may call a route. The router enforces it, and a test walks every route to prove that. */
export type Access =
  /** No token is needed. */
  | "anyone"
  /** Whoever has a token of any kind, a share's too. */
  | "caller"
  /** The administrator or a user. The handler keeps to what is the caller's own. */
  | "user"
  | "administrator"
  /** The session's owner, and with `share` a share of that session too. If none is named, it is as with `user`. */
  | { session: SessionPlace; share?: true };

export const OWN_SESSION = { session: "path" } as const;
export const OWN_RUN = { session: "run" } as const;
export const SHARED_SESSION = { session: "path", share: true } as const;
export const SHARED_RUN = { session: "run", share: true } as const;

export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** `:name` is one segment, and `*name` a path of several. */
  path: string;
  access: Access;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Default: 200. */
  status?: number;
  /** The JSON answer, or with `streams` each event. */
  response: z.ZodType;
  streams?: true;
  /** The body is a file's bytes. */
  uploads?: true;
  /** The answer is a file's bytes. */
  downloads?: true;
}

export const count = z.coerce.number<number>().int().min(0);
const session = z.literal("none").optional().describe("`none` leaves the session out, but for its id and leaf.");
export const Brevity = z.object({ session });
export const Ok = z.object({ ok: z.literal(true) });
