import type { IncomingMessage } from "node:http";

export const PREVIEW_PREFIX = "preview-";
const PREVIEW_HOST = new RegExp(`^${PREVIEW_PREFIX}([\\da-f]{24})\\.`, "i");

/**
 * Set if a request is for a port of a sandbox. Such a host never leads to the API, even after its command has ended,
 * since a page from there may still be open.
 */
export function previewNameOf({ headers }: IncomingMessage): string | undefined {
  return PREVIEW_HOST.exec(headers.host ?? "")?.[1]?.toLowerCase();
}

/** Only a sandbox's WebSocket is upgraded. Other offers, such as Java's of HTTP/2, are served as plain requests. */
export function isUpgraded(request: IncomingMessage): boolean {
  return request.method === "GET" && previewNameOf(request) !== undefined;
}
