import * as z from "zod";
import { Failure } from "./runs.ts";

export const STATUS_BY_CODE = {
  invalid_request: 400,
  unknown_format: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  session_busy: 409,
  run_over: 409,
  no_checkpoint: 409,
  files_changed: 409,
  holds_secret: 409,
  not_waiting: 409,
  unsupported_version: 409,
  too_large: 413,
  too_many_runs: 429,
  too_many_exports: 429,
  cost_limit: 429,
  internal: 500,
  storage_failed: 500,
  provider_error: 502,
  machine_unreachable: 502,
  shutting_down: 503,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof STATUS_BY_CODE;

export const ErrorResponse = z.object({ error: Failure });

/** An expected failure. Its message is for the user: it names the cause and what to do. */
export class CoppiceError extends Error {
  override readonly name = "CoppiceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether it is an expected failure with one of these codes, as the server throws it or as a client is told of it. */
export function hasCode(error: unknown, ...codes: ErrorCode[]): error is Error & { code: ErrorCode } {
  return codes.some((code) => code === systemCodeOf(error));
}

const MOST_PROBLEMS_NAMED = 5;

/** One line that names each field at fault. */
export function describeProblems({ issues }: z.ZodError): string {
  return issues
    .slice(0, MOST_PROBLEMS_NAMED)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message).slice(0, 300))
    .join("; ");
}

const WRITE_ADVICE: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is used up. Free some space",
  EROFS: "the file system is read-only. Make it writable",
  EACCES: "permission is denied. Make it writable",
  EPERM: "permission is denied. Make it writable",
};

/** Runs a write, and words its failure for the user. */
export async function writing<Result>(path: string, write: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (cause) {
    // Passed on as it is: the data to write could not be fetched, and another server may be able to fetch it.
    if (hasCode(cause, "unavailable")) throw cause;
    const reason = WRITE_ADVICE[systemCodeOf(cause) ?? ""] ?? `${messageOf(cause)}. Mend that`;
    throw new CoppiceError("storage_failed", `Cannot write ${path}: ${reason} and try again.`, { cause });
  }
}
