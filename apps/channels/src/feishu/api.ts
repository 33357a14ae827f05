import { previewOf } from "@coppice/protocol";
import type { Client, Logger } from "@larksuiteoapi/node-sdk";
import * as z from "zod";
import { CALL_TIMEOUT_MS, FILE_TIMEOUT_MS, ignore, PlatformError, unreachable } from "../platform.ts";
import { sdk } from "./sdk.ts";

export interface App {
  appId: string;
  appSecret: string;
  domain?: string;
}

/** Failures are reported by their callers. The SDK would print whole requests, with the secret. */
export const SILENT: Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

const WRONG_APP = [10003, 10014];
const STALE_TOKEN = 99991663;
const RATE_LIMITS = [99991400, 230020];
const RECALLED = 230011;
const STREAMING_IS_OVER = [200850, 300309];

/** Feishu ends a card's streaming by itself, after ten minutes. */
export class StreamingOver extends PlatformError {}

const Verdict = z.object({ code: z.number(), msg: z.string().catch("") });
const HttpFailure = z.object({
  response: z.object({
    status: z.number(),
    headers: z.object({ "x-ogw-ratelimit-reset": z.coerce.number().positive().catch(1) }),
    data: z.unknown(),
  }),
});

const tokens = new sdk.DefaultCache();

function failureOf(body: unknown, status: number, waitSeconds = 1): PlatformError {
  const { code = 0, msg = "" } = Verdict.safeParse(body).data ?? {};
  // Long enough for the names of the scopes that are missing.
  const said = code ? `Feishu says: ${previewOf(msg, 300)} (${code}).` : `Feishu answered with status ${status}.`;
  if (status === 429 || RATE_LIMITS.includes(code)) return new PlatformError("rate_limited", said, waitSeconds * 1000);
  if (WRONG_APP.includes(code)) {
    const advice = 'For Lark, set channels.feishu.apiUrl to "https://open.larksuite.com".';
    return new PlatformError("refused", `Feishu does not accept FEISHU_APP_ID with FEISHU_APP_SECRET. ${advice}`);
  }
  if (STREAMING_IS_OVER.includes(code)) return new StreamingOver("refused", said);
  if (code === STALE_TOKEN) tokens.values.clear();
  if (code === STALE_TOKEN || status >= 500) return new PlatformError("transient", said);
  return new PlatformError(code === RECALLED ? "gone" : "refused", said);
}

// The SDK makes every request with this one instance, and has the thread to itself.
sdk.defaultHttpInstance.interceptors.request.use((request) => {
  const timeout = /\/(files$|resources\/)/.test(request.url ?? "") ? FILE_TIMEOUT_MS : CALL_TIMEOUT_MS;
  return Object.assign(request, { timeout: request.timeout || timeout, proxy: false, maxRedirects: 0 });
});
sdk.defaultHttpInstance.interceptors.response.use(
  (body) => {
    // A refusal may come with status 200.
    if (Verdict.safeParse(body).data?.code) throw failureOf(body, 200);
    return body;
  },
  (error: unknown) => {
    const response = HttpFailure.safeParse(error).data?.response;
    if (!response) throw unreachable(error);
    throw failureOf(response.data, response.status, response.headers["x-ogw-ratelimit-reset"]);
  },
);

/** Each of its calls makes one attempt, and throws `PlatformError`. */
export function clientOf(app: App): Client {
  return new sdk.Client({ ...app, cache: tokens, logger: SILENT });
}
