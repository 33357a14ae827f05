import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { CoppiceError, MAX_BODY_BYTES, messageOf, STATUS_BY_CODE, systemCodeOf } from "@coppice/protocol";
import type { Request, RequestHandler } from "express";
import { readBytes } from "../body.ts";
import { refuseByRole } from "../guard.ts";
import type { Login } from "../login.ts";
import type { Parts } from "../parts.ts";

async function readUnpacked(request: Request): Promise<Buffer> {
  const bytes = await readBytes(request);
  const coding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (coding === "identity") return bytes;
  if (coding !== "gzip") throw new CoppiceError("invalid_request", "Content-Encoding must be gzip, or be left out.");
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    if (systemCodeOf(error) !== "ERR_BUFFER_TOO_LARGE" && !(error instanceof RangeError))
      throw new CoppiceError("invalid_request", `The body is no gzip: ${messageOf(error)}.`);
    throw new CoppiceError(
      "too_large",
      `Unpacked, the body is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Send fewer spans at a time.`,
    );
  }
}

/** OTLP over HTTP. The answer has the request's encoding. */
export function tracesHandler({ traces }: Pick<Parts, "traces">, login: Login): RequestHandler {
  return async (request, response) => {
    const caller = await login.require(request, response);
    refuseByRole("user", caller);
    const encoding = /protobuf/i.test(request.headers["content-type"] ?? "") ? "protobuf" : "json";
    const { CONTENT_TYPES, writeRefusal } = await import("@coppice/features/traces");
    try {
      const bytes = await readUnpacked(request);
      await (await traces()).receive(bytes, encoding, caller.owner);
      response.type(CONTENT_TYPES[encoding]).end(encoding === "json" ? "{}" : "");
    } catch (error) {
      if (encoding === "json" || !(error instanceof CoppiceError) || STATUS_BY_CODE[error.code] >= 500) throw error;
      response.status(STATUS_BY_CODE[error.code]).type(CONTENT_TYPES.protobuf).end(writeRefusal(error.message));
    }
  };
}
