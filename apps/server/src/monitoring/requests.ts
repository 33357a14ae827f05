import type { Server } from "node:http";
import type { ErrorCode } from "@coppice/protocol";
import type { Request, Response } from "express";

/** What the router and the handler of failures leave in `response.locals`. */
export interface RequestNotes {
  userId?: string;
  sessionId?: string;
  runId?: string;
  failure?: { code: ErrorCode; message: string; stack?: string };
}

export interface Answered extends RequestNotes {
  method: string;
  /**
   * One of a fixed set of route names. The URL itself may hold a search, a file's name or a recorder's secret address.
   */
  route: string;
  status: number;
  ms: number;
  isStream: boolean;
}

/** nginx's status for a request that was given up before its answer. */
const GIVEN_UP = 499;

function routeOf({ route, originalUrl }: Request): string {
  const path: unknown = route?.path;
  if (typeof path === "string" && /^\/(api|v1|metrics)\b/.test(path)) return path;
  return originalUrl.startsWith("/record/") ? "/record" : "other";
}

export function onAnswered(server: Server, listener: (answered: Answered) => void): void {
  // These are Node's own request and response, but Express has extended both by the time they close.
  server.prependListener("request", (request: Request, response: Response) => {
    const began = performance.now();
    response.once("close", () =>
      listener({
        method: request.method,
        route: routeOf(request),
        status: response.headersSent ? response.statusCode : GIVEN_UP,
        ms: performance.now() - began,
        isStream: String(response.getHeader("Content-Type")).startsWith("text/event-stream"),
        ...response.locals,
      }),
    );
  });
}
