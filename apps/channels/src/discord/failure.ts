import { DiscordAPIError, HTTPError, RateLimitError } from "@discordjs/rest";
import { RESTJSONErrorCodes } from "discord-api-types/v10";
import { unreachable } from "../network.ts";
import { PlatformError } from "../platform.ts";

export function wrongToken(): PlatformError {
  return new PlatformError("refused", "Discord does not accept DISCORD_BOT_TOKEN.");
}

export function fail(error: unknown): never {
  if (error instanceof RateLimitError) {
    throw new PlatformError("rate_limited", "Discord asks to wait.", Math.max(error.retryAfter, error.timeToReset));
  }
  if (error instanceof HTTPError) throw new PlatformError("passing", `Discord answered with status ${error.status}.`);
  if (!(error instanceof DiscordAPIError)) throw unreachable(error);
  if (error.status === 401) throw wrongToken();
  const kind = error.code === RESTJSONErrorCodes.UnknownMessage ? "gone" : "refused";
  throw new PlatformError(kind, `Discord says: ${error.message}.`);
}
