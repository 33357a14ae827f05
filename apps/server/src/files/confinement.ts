import { posix } from "node:path";
import { CHART_LIBRARY_PATH, CoppiceError } from "@coppice/protocol";
import type { Request, RequestHandler, Response } from "express";
import type { Config } from "../home/config.ts";

/** Gives a served file an origin of its own, and lets it load nothing but the chart library. */
function contentPolicy({ headers: { host = "" } }: Request, isReport: boolean): string {
  // The scheme is not known behind a proxy.
  const library = /^[\w.:-]+$/.test(host) ? ["http", "https"].map((scheme) => `${scheme}://${host}`) : [];
  const scripts = ["'unsafe-inline' 'unsafe-eval' data:", ...library.map((origin) => origin + CHART_LIBRARY_PATH)];
  return [
    isReport ? "sandbox allow-scripts" : "sandbox",
    "default-src 'none'",
    `script-src ${isReport ? scripts.join(" ") : "'none'"}`,
    "style-src 'unsafe-inline'",
    "img-src data: blob:",
    "font-src data:",
    "media-src data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
  ].join("; ");
}

/** The headers that confine a served file. */
export function confiningHeaders(request: Request, isReport: boolean): Record<string, string> {
  return {
    "Content-Security-Policy": contentPolicy(request, isReport),
    // Covers what the content security policy misses: WebRTC, DNS lookups and preconnects.
    "Connection-Allowlist": "(response-origin);webrtc=block",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
  };
}

/**
 * No policy stops a script from sending its own tab to another site, but a page does decide where its frames may go.
 * So a report that is opened as a tab gets a page around it.
 */
export function sendFramed(response: Response, path: string, at?: string): void {
  const name = encodeURIComponent(posix.basename(path)) + (at === undefined ? "" : `?at=${encodeURIComponent(at)}`);
  response
    .set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-src 'self'")
    .type("html")
    .send(`<!doctype html><meta name="viewport" content="width=device-width"><title>Report</title>
<iframe title="Report" sandbox="allow-scripts" src="./${name}" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>`);
}

/**
 * A report's frame can navigate only to this server. The browser marks such a request as cross-site, so it is refused
 * here.
 */
export function refuseStrayFrames({ allowedOrigins }: Config): RequestHandler {
  return ({ headers }, _response, next) => {
    const isStray = headers["sec-fetch-dest"] === "iframe" && headers["sec-fetch-site"] === "cross-site";
    if (isStray && !allowedOrigins.some((origin) => headers.referer?.startsWith(`${origin}/`))) {
      throw new CoppiceError("forbidden", "A report cannot open other pages. Open the file from the Data view.");
    }
    next();
  };
}
