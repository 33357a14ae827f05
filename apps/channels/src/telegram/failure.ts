import { systemCodeOf } from "@coppice/protocol";
import { GrammyError, HttpError } from "grammy";
import { unreachable } from "../network.ts";
import { PlatformError } from "../platform.ts";

const ONE_READER = "Only one program can read a bot's messages, and none while it has a webhook.";

export function isAbout(error: unknown, words: RegExp): boolean {
  return error instanceof GrammyError && words.test(error.description);
}

function failureOf(error: unknown): PlatformError {
  // The cause's own words hold the address, which holds the token.
  if (error instanceof HttpError) return unreachable(systemCodeOf(error.error) ?? "no valid answer in time");
  if (!(error instanceof GrammyError)) return unreachable(error);
  const { error_code: code, description, parameters } = error;
  const said = `Telegram says: ${description}.`;
  if (code === 429) return new PlatformError("rate_limited", said, (parameters.retry_after ?? 1) * 1000);
  if (code === 401 || code === 404) return new PlatformError("refused", "Telegram does not accept TELEGRAM_BOT_TOKEN.");
  if (code === 409) return new PlatformError("passing", `${said} ${ONE_READER}`);
  if (isAbout(error, /message to (edit|delete) not found/)) return new PlatformError("gone", said);
  return new PlatformError(code >= 500 ? "passing" : "refused", said);
}

export function fail(error: unknown): never {
  throw failureOf(error);
}
