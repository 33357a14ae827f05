import { CoppiceError, parseJson } from "@coppice/protocol";
import type { SessionDigest } from "@coppice/session";
import * as z from "zod";
import type { SessionList, SessionTest } from "./store.ts";

/** A session's place in a list. */
const Position = z.object({ updatedAt: z.string(), id: z.string() });
export type Position = z.infer<typeof Position>;

function cursorOf({ updatedAt, id }: Position): string {
  return Buffer.from(JSON.stringify({ updatedAt, id })).toString("base64url");
}

export function positionOf(cursor: string): Position {
  const { data } = Position.safeParse(parseJson(Buffer.from(cursor, "base64url").toString()));
  if (!data) throw new CoppiceError("invalid_request", "cursor: must be the nextCursor of an earlier answer");
  return data;
}

/** Takes candidates until the page is full, and one more to know whether another follows. */
export async function pageOf(
  candidates: Iterable<SessionDigest> | AsyncIterable<SessionDigest>,
  limit: number,
  accepts?: SessionTest,
): Promise<SessionList> {
  const sessions: SessionDigest[] = [];
  for await (const digest of candidates) {
    if (accepts && !(await accepts(digest))) continue;
    const last = sessions[limit - 1];
    if (last) return { sessions, nextCursor: cursorOf(last) };
    sessions.push(digest);
  }
  return { sessions, nextCursor: null };
}
