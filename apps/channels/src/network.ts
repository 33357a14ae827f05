import { messageOf, systemCodeOf } from "@coppice/protocol";
import { PlatformError } from "./platform.ts";

export const CALL_TIMEOUT_MS = 60_000;
export const FILE_TIMEOUT_MS = 300_000;

function causeOf(error: unknown): string {
  return systemCodeOf(error) ?? (error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error));
}

export function unreachable(error: unknown): PlatformError {
  return new PlatformError("passing", `The platform could not be reached (${causeOf(error)}).`);
}

/** A file that a user sent. A redirect is not followed: it would carry a token away, or lead to a page to sign in. */
export async function download(url: string, headers?: Record<string, string>): Promise<Blob> {
  const signal = AbortSignal.timeout(FILE_TIMEOUT_MS);
  const response = await fetch(url, { headers, redirect: "manual", signal }).catch((error: unknown) => {
    throw unreachable(error);
  });
  if (!response.ok) throw new Error(`The platform answered with status ${response.status}.`);
  return response.blob();
}
