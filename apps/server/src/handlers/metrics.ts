import type { Server } from "node:http";
import { CoppiceError } from "@coppice/protocol";
import type { RequestHandler } from "express";
import type { Config } from "../home/config.ts";
import { bearerOf, isSame } from "../login.ts";
import { onFirstUse, type Parts } from "../parts.ts";

/** Serves `/metrics`. It looks up no user, so it answers while the database is away. */
export function metricsHandler(parts: Parts, { token, metricsToken }: Config, server: Server): RequestHandler {
  const registry = onFirstUse(async () => (await import("../monitoring/metrics.ts")).startMetrics(parts, server));
  if (metricsToken) void registry();
  const tokens = [metricsToken, token].filter((each) => each !== undefined);
  return async (request, response) => {
    if (tokens.length && !tokens.some((each) => isSame(bearerOf(request), each))) {
      const message = "Metrics need COPPICE_METRICS_TOKEN or COPPICE_TOKEN, as `Authorization: Bearer …`.";
      throw new CoppiceError("unauthorized", message);
    }
    const metrics = await registry();
    response.set({ "Content-Type": metrics.contentType, "Cache-Control": "no-store" }).end(await metrics.metrics());
  };
}
