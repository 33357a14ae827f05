import {
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  type WebClient,
} from "@slack/web-api";
import type { Clients } from "../platform.ts";
import { type Chat, PlatformError, unreachable } from "../platform.ts";
import { contentOf } from "./blocks.ts";

const WRONG_TOKEN = /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
/** Slack's own faults, or a proxy's error page in place of an error code. */
const TRANSIENT = /^(internal_error|fatal_error|service_unavailable|request_timeout)$|\W|^$/;

function refusalOf({ data }: WebAPIPlatformError, variable: string): PlatformError {
  const code = String(data.error);
  const said = `Slack says: ${code.slice(0, 100)}.`;
  if (WRONG_TOKEN.test(code)) return new PlatformError("refused", `Slack does not accept ${variable} (${code}).`);
  if (code === "missing_scope") return new PlatformError("refused", `${variable} lacks a scope that the bot needs.`);
  if (code === "message_not_found") return new PlatformError("gone", said);
  if (/^rate_?limited$/.test(code)) return new PlatformError("rate_limited", said);
  return new PlatformError(TRANSIENT.test(code) ? "transient" : "refused", said);
}

export function fail(error: unknown, variable = "SLACK_BOT_TOKEN"): never {
  if (error instanceof WebAPIPlatformError) throw refusalOf(error, variable);
  if (error instanceof WebAPIRateLimitedError) {
    throw new PlatformError("rate_limited", "Slack asks to wait.", error.retryAfter * 1000);
  }
  if (error instanceof WebAPIHTTPError) {
    const { statusCode } = error;
    throw new PlatformError(statusCode >= 500 ? "transient" : "refused", `Slack answered with status ${statusCode}.`);
  }
  throw unreachable(error instanceof WebAPIRequestError ? error.original : (error ?? "the socket was closed"));
}

/** An edit would otherwise look for names in the text. */
const AS_WRITTEN = { parse: "none", link_names: false } as const;
const NOT_UNFOLDED = { unfurl_links: false, unfurl_media: false };

export interface Place {
  channel: string;
  thread_ts?: string;
}

export function chatAt({ calls, files }: Clients<WebClient>, { channel, thread_ts }: Place): Chat {
  return {
    id: thread_ts ? `${channel}/${thread_ts}` : channel,
    intervalMs: 1000,
    async send(message) {
      const content = { ...contentOf(message), ...AS_WRITTEN, ...NOT_UNFOLDED };
      const { ts } = await calls.chat.postMessage({ channel, thread_ts, ...content }).catch(fail);
      return String(ts);
    },
    async edit(ts, message) {
      await calls.chat.update({ channel, ts, ...contentOf(message), ...AS_WRITTEN }).catch(fail);
    },
    async remove(ts) {
      await calls.chat.delete({ channel, ts }).catch(fail);
    },
    async sendFile(filename, bytes) {
      const upload = { channel_id: channel, filename, file: Buffer.from(bytes) };
      await files.filesUploadV2(thread_ts ? { ...upload, thread_ts } : upload).catch(fail);
    },
  };
}
