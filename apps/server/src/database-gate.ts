import type { Database, SharedSettings } from "@coppice/store/postgres";
import type { RequestHandler } from "express";

const CUT_OFF = "The database went away while this request was under way. It may still take effect once that is back.";

/** While the database is down, the store waits, but callers get 503 instead. A stream that has begun stays open. */
export function databaseGate(database: Database, settings: SharedSettings): RequestHandler {
  const unanswered = new Set<() => void>();
  database.presence.on("away", () => {
    for (const refuse of unanswered) refuse();
  });
  return async (request, response, next) => {
    if (request.path === "/health" || request.path === "/ready") return next();
    // The refresh checks that the database is up before any work begins, so a refused request is never carried out
    // later.
    await settings.refresh();
    if (response.closed) return;
    const refuse = (): void => {
      if (response.headersSent) return;
      // The request's handler keeps running, and will write to a response that has ended.
      response.on("error", () => undefined);
      response.status(503).json({ error: { code: "unavailable", message: CUT_OFF } });
    };
    unanswered.add(refuse);
    response.once("close", () => unanswered.delete(refuse));
    next();
  };
}
