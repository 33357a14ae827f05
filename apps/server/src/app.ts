import type { Server } from "node:http";
import { CoppiceError, messageOf, STATUS_BY_CODE } from "@coppice/protocol";
import type { Secrets } from "@coppice/tools";
import cors from "cors";
import express, { type ErrorRequestHandler, type Express } from "express";
import { refuseOtherSites } from "./access.ts";
import { databaseGate } from "./database-gate.ts";
import { refuseStrayFrames } from "./files/confinement.ts";
import { backgroundHandlers } from "./handlers/background.ts";
import { databaseHandlers } from "./handlers/databases.ts";
import { experimentHandlers } from "./handlers/experiments.ts";
import { explainHandlers } from "./handlers/explain.ts";
import { fileHandlers } from "./handlers/files.ts";
import { machineHandlers } from "./handlers/machines.ts";
import { memoryHandlers } from "./handlers/memory.ts";
import { metricsHandler } from "./handlers/metrics.ts";
import { recorderHandler, recordingHandlers } from "./handlers/recordings.ts";
import { runHandlers } from "./handlers/runs.ts";
import { serverHandlers } from "./handlers/server.ts";
import { sessionHandlers } from "./handlers/sessions.ts";
import { acceptLinkCookie, shareHandlers } from "./handlers/shares.ts";
import { tracesHandler } from "./handlers/traces.ts";
import { transferHandlers } from "./handlers/transfer.ts";
import { userHandlers } from "./handlers/users.ts";
import type { Config } from "./home/config.ts";
import type { RequestNotes } from "./monitoring/requests.ts";
import { pageRouter } from "./page.ts";
import { onFirstUse, type Parts } from "./parts.ts";
import { apiRouter } from "./router.ts";

export interface Build {
  version: string;
  /** The folder of the built page. */
  pageFolder: string;
}

function expected(error: unknown): CoppiceError {
  if (error instanceof CoppiceError) return error;
  if (error instanceof URIError) return new CoppiceError("invalid_request", "The URL has a broken %-escape.");
  return new CoppiceError("internal", `Coppice failed unexpectedly: ${messageOf(error)}`);
}

/** The one place where a failure becomes a response. */
function answerFailures(secrets: Secrets, { logFormat }: Config): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    if (response.writableEnded) return;
    const { code, message: rawMessage } = expected(error);
    const message = secrets.redact(rawMessage);
    const stack = code === "internal" && error instanceof Error ? error.stack : undefined;
    response.locals.failure = { code, message, stack } satisfies RequestNotes["failure"];
    if (STATUS_BY_CODE[code] === 500 && logFormat === "text")
      console.error(secrets.redact(`${request.method} ${request.path}: ${message}`));
    if (response.headersSent) response.destroy();
    else response.status(STATUS_BY_CODE[code]).json({ error: { code, message } });
  };
}

export function createApp(parts: Parts, config: Config, build: Build, server: Server): Express {
  const { login } = parts;
  const app = express().disable("x-powered-by").disable("etag");
  const background = backgroundHandlers(parts, config, server);
  app.use(background.servePreviews);
  app.use((_request, response, next) => {
    response.set("X-Content-Type-Options", "nosniff");
    next();
  });
  // Served before the origin check, which would refuse a sandboxed report's null origin. The chart library is public
  // anyway.
  app.use("/vendor", cors(), express.static(`${build.pageFolder}/vendor`, { acceptRanges: false }));
  app.use(refuseOtherSites(config), refuseStrayFrames(config));
  if (config.allowedOrigins.length)
    app.use(["/api", "/record"], cors({ origin: config.allowedOrigins, credentials: true }));
  const { database, shared } = parts.backend;
  if (database && shared) app.use(["/api", "/record", "/v1"], databaseGate(database, shared.settings));
  app.get("/metrics", metricsHandler(parts, config, server));
  app.use("/record", recorderHandler(parts));
  app.post("/v1/traces", tracesHandler(parts, login));
  const handlers = {
    ...serverHandlers(parts, config, login, build.version),
    ...runHandlers(parts),
    ...background.handlers,
    ...sessionHandlers(parts),
    ...recordingHandlers(parts),
    ...experimentHandlers(parts),
    ...explainHandlers(parts),
    ...transferHandlers(parts),
    ...shareHandlers(parts, config),
    ...databaseHandlers(parts),
    ...machineHandlers(parts),
    ...memoryHandlers(parts),
    ...userHandlers(parts, config),
    ...fileHandlers(parts, build.pageFolder),
  };
  const forReaders = onFirstUse(async () =>
    (await import("./handlers/reader.ts")).readerHandlers(parts, await parts.sharing(), build),
  );
  app.use(acceptLinkCookie, apiRouter(handlers, forReaders, parts));
  app.use(pageRouter(build.pageFolder));
  app.use(answerFailures(parts.secrets, config));
  return app;
}
