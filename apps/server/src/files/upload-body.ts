import { CoppiceError } from "@coppice/protocol";
import type { Request } from "express";

const STALLED_MS = 120_000;

/** The body as it comes. A reader that stops early leaves the connection open, for the answer that says why. */
export async function* uploadBody(request: Request): AsyncGenerator<Uint8Array> {
  request.setTimeout(STALLED_MS);
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } catch (cause) {
    throw new CoppiceError("invalid_request", "The upload was cut off, and nothing was stored. Try again.", { cause });
  } finally {
    request.setTimeout(0);
  }
}
