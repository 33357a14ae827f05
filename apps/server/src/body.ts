import { CoppiceError, MAX_BODY_BYTES, messageOf, parseBoundedJson } from "@coppice/protocol";
import type { Request } from "express";
import getRawBody from "raw-body";

const STALLED_MS = 120_000;

/** The body as it comes. A reader that stops early leaves the connection open, for the answer that says why. */
async function* uploadBody(request: Request): AsyncGenerator<Uint8Array> {
  request.setTimeout(STALLED_MS);
  try {
    yield* request.iterator({ destroyOnReturn: false });
    // Once a request is answered, as when the database goes away, Node drops its body and ends it as if it were whole.
    if (request.res?.headersSent) throw new Error("It has been answered already.");
  } catch (cause) {
    throw new CoppiceError("invalid_request", "The upload was cut off, and nothing was stored. Try again.", { cause });
  } finally {
    request.setTimeout(0);
  }
}

/** Millions of values, or of reports on bad ones, would use up the server's memory. */
const MOST_VALUES = 100_000;

export async function readBytes(request: Request): Promise<Buffer> {
  try {
    return await getRawBody(request, { length: request.headers["content-length"], limit: MAX_BODY_BYTES });
  } catch (error) {
    // Answer at once, but discard the rest of the body as it arrives, or a client that is still sending would miss the
    // answer.
    request.resume();
    if (error instanceof Error && "status" in error && error.status === 413) {
      throw new CoppiceError(
        "too_large",
        `The body is over the limit of ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less at a time.`,
      );
    }
    throw new CoppiceError("invalid_request", `The body could not be read: ${messageOf(error)}.`);
  }
}

/** A body is JSON whatever its Content-Type says, so that a bare `curl -d` works. None counts as `{}`. */
export async function readJsonBody(request: Request): Promise<unknown> {
  const bytes = await readBytes(request);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.trim() ? parseBoundedJson(text, MOST_VALUES) : {};
  } catch (error) {
    throw new CoppiceError(
      "invalid_request",
      `The body must be JSON in UTF-8, such as {"text":"hello"}: ${messageOf(error)}.`,
    );
  }
}

/** Hands a file that is being sent to `store`. Its size is 0 if the sender has not declared it. */
export async function withUpload<Result>(
  request: Request,
  store: (file: { size: number; bytes: AsyncIterable<Uint8Array> }) => Promise<Result>,
): Promise<Result> {
  try {
    return await store({ size: Number(request.headers["content-length"] ?? 0), bytes: uploadBody(request) });
  } finally {
    // After a refusal the rest is dropped as it comes, or a client that is still sending would miss the answer.
    request.resume();
  }
}
