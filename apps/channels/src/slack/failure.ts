import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } from "@slack/web-api";
import { unreachable } from "../network.ts";
import { PlatformError } from "../platform.ts";

const WRONG_TOKEN = /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
/** Slack's own faults, or a page from whatever stands in front of it in place of a code. */
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout)$|\W|^$/;

function refusalOf({ data }: WebAPIPlatformError, variable: string): PlatformError {
  const code = String(data.error);
  const said = `Slack says: ${code.slice(0, 100)}.`;
  if (WRONG_TOKEN.test(code)) return new PlatformError("refused", `Slack does not accept ${variable} (${code}).`);
  if (code === "missing_scope") return new PlatformError("refused", `${variable} lacks a scope that the bot needs.`);
  if (code === "message_not_found") return new PlatformError("gone", said);
  if (/^rate_?limited$/.test(code)) return new PlatformError("rate_limited", said);
  return new PlatformError(PASSING.test(code) ? "passing" : "refused", said);
}

export function fail(error: unknown, variable = "SLACK_BOT_TOKEN"): never {
  if (error instanceof WebAPIPlatformError) throw refusalOf(error, variable);
  if (error instanceof WebAPIRateLimitedError) {
    throw new PlatformError("rate_limited", "Slack asks to wait.", error.retryAfter * 1000);
  }
  if (error instanceof WebAPIHTTPError) {
    const { statusCode } = error;
    throw new PlatformError(statusCode >= 500 ? "passing" : "refused", `Slack answered with status ${statusCode}.`);
  }
  throw unreachable(error instanceof WebAPIRequestError ? error.original : (error ?? "the socket was closed"));
}
