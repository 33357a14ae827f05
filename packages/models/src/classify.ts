import type { ModelErrorDetails } from "@coppice/agent";
import { isNestedTooDeep, parseJson } from "@coppice/protocol";
import * as z from "zod";
import type { Failure } from "./failure.ts";

const OVERFLOW_WORDINGS = [
  /context_length_exceeded|exceed_context_size|context_window_exceeded/,
  /maximum (context|prompt) length/,
  /(exceed(s|ed)?|(greater|longer|larger) than) (the )?(available |model's |max(imum)? )*context (window|length|size|limit)/,
  /context (window|length|size) (exceeds limit|(has been |is |was )?exceeded)|context length of only/,
  /(prompt|input) (is )?too long/,
  /input token count.{0,20} exceeds the maximum/,
  /range of input length should be/,
  /reduce the length of the messages/,
  /exceeded model token limit/,
  /longer than the maximum model length/,
  /cannot truncate prompt|n_keep.{0,20}>= ?n_ctx|context (overflows|length of \d+ tokens)/,
];

const WINDOW_SIZE = [
  /n_ctx\W{1,4}(\d+)/,
  /(?:maximum (?:context|prompt) length is|context length of(?: only)?|maximum model length of|model token limit:) (\d+)/,
  /context (?:size|length|window) \((\d+)/,
  /(\d+) maximum(?: context length|\b)/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \((\d+)/,
  /input length should be \[\d+, ?(\d+)/,
];

// Some errors also count the reply's allowance, so the patterns for the prompt's own size come first.
const PROMPT_SIZE = [
  /"n_prompt_tokens": ?(\d+)/,
  /(\d+) (?:in the messages|input tokens)/,
  /(?:resulted in|you requested(?: about)?|contains|too long:|context limit:|requested:) (\d+)/,
  /(?:input token count|request) \((\d+)/,
  /(?:n_keep\W{1,4}|keep the first )(\d+)/,
];

function isOverflow(text: string): boolean {
  const lower = text.toLowerCase();
  return OVERFLOW_WORDINGS.some((wording) => wording.test(lower));
}

/** The sizes that an overflow error names, in tokens. */
function sizesIn(text: string): Pick<ModelErrorDetails, "contextWindow" | "promptTokens"> {
  const plain = text.toLowerCase().replace(/(?<=\d),(?=\d{3}\b)/g, "");
  const first = (patterns: RegExp[]): number | undefined =>
    patterns.map((pattern) => Number(pattern.exec(plain)?.[1])).find((tokens) => tokens > 0);
  return { contextWindow: first(WINDOW_SIZE), promptTokens: first(PROMPT_SIZE) };
}

const TRANSIENT = ["unreachable", "cut", "stalled", "busy", "rate_limit", "bad_call"] as const;
type SetupFault = "certificate" | "proxy" | "no_credit" | "key" | "unknown_model" | "redirect" | "address" | "protocol";

/** Why a request failed, which decides what is done about it and what the user is advised. */
export type Cause = (typeof TRANSIENT)[number] | SetupFault | "overflow" | "request";

const MAX_SEARCHED_LENGTH = 8192;

const NO_CREDIT =
  /insufficient.(quota|balance|credit|funds)|credit.balance|spend.limit|usage.limit.exceeded|exceeded your current quota|out of credit|arrearage/i;
const RATE_LIMIT = /rate.?limit|too many requests|throttl|per.min|\b[RT]PM\b|please wait/i;
// Gemini's per-minute limit reads like an empty account, and Groq's links to its billing page. These show it is only a
// wait.
const SHORT_WAIT = /PerMinute|retryDelay|retry in \d|try again in \d/i;
// Gemini names a short wait even when the day's quota is spent.
const DAILY_QUOTA = /quotaId\W+\w*PerDay/;
// Gemini and xAI answer a wrong key with 400.
const WRONG_KEY = /api.key.{0,10}(not valid|invalid|expired)|(valid|incorrect) api.key/i;
const UNKNOWN_MODEL =
  /\bmodels?\b.{0,200}(not.found|not exist|no longer (available|supported)|(been|was) (decommissioned|deprecated|retired|shut down))|(no such|unknown|invalid|not a valid|supported API) model|model_(not_found|decommissioned)|^model: \S+$|no endpoints found for/im;
const NEEDS_RESPONSES = /(use|only supported in) \/?v1\/responses/i;
const WAIT = /(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?(?:ms|[hms]))+)/gi;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const BAD_CALL = /tool_use_failed|failed to call a function/i;
const BAD_CERTIFICATE = /certificate/i;
const REFUSED_BY_PROXY = /proxy (response \(4|authentication)/i;

/** For an error inside a stream that names no status. */
const STATUS_BY_TYPE: [type: RegExp, status: number][] = [
  [/rate_limit/, 429],
  [/authentication_error|permission_error|invalid_api_key/, 401],
  [/billing_error/, 402],
  [/invalid_request|invalid_prompt|not_found_error|BadRequest|content_(filter|policy)|data_inspection/, 400],
];

const Status = z.coerce.number().int().min(400).max(599).optional().catch(undefined);
const Coded = z.object({ code: Status, status_code: Status });
const Reported = Coded.extend({ error: Coded.optional().catch(undefined) });

/** The message, then the whole body, whose codes often say more. */
function textOf({ message, detail }: Failure): string {
  const body = typeof detail === "string" ? detail : detail instanceof Error ? "" : JSON.stringify(detail ?? "");
  return `${message.slice(0, MAX_SEARCHED_LENGTH)}\n${body.slice(0, MAX_SEARCHED_LENGTH)}`;
}

/** The status that an error after HTTP 200 stands for. The request was accepted, so the default is a server error. */
function statusWithin({ detail }: Failure, text: string): number {
  const body = typeof detail === "string" && !isNestedTooDeep(detail) ? parseJson(detail) : detail;
  const reported = Reported.safeParse(body).data;
  const { code, status_code } = reported?.error ?? reported ?? {};
  return code ?? status_code ?? STATUS_BY_TYPE.find(([type]) => type.test(text))?.[1] ?? 500;
}

function causeOfStatus(status: number, text: string): Cause {
  if (status < 400) return "redirect";
  if (status === 407) return "proxy";
  if (BAD_CALL.test(text)) return "bad_call";
  if (status === 402 || (NO_CREDIT.test(text) && !SHORT_WAIT.test(text))) return "no_credit";
  if (status === 429 && DAILY_QUOTA.test(text)) return "no_credit";
  if (status === 401 || (status === 400 && WRONG_KEY.test(text))) return "key";
  if (status === 429) return "rate_limit";
  // Also Groq's "tokens per minute": one request is over the allowance, so waiting will not help.
  if (status === 413) return "overflow";
  if (isOverflow(text) && !RATE_LIMIT.test(text)) return "overflow";
  if (status === 403) return UNKNOWN_MODEL.test(text) ? "unknown_model" : "key";
  if (status === 408 || status === 409 || status >= 500) return "busy";
  if (NEEDS_RESPONSES.test(text)) return "protocol";
  if (UNKNOWN_MODEL.test(text)) return "unknown_model";
  return status === 404 || status === 405 ? "address" : "request";
}

export function causeOf(failure: Failure): Cause {
  const { kind, status, message } = failure;
  if (kind === "cut" || kind === "stalled") return kind;
  if (kind === "malformed") return "cut";
  if (kind === "unreachable") {
    return REFUSED_BY_PROXY.test(message) ? "proxy" : BAD_CERTIFICATE.test(message) ? "certificate" : kind;
  }
  const text = textOf(failure);
  if (kind === "not_a_stream" || kind === "not_a_list") {
    // Some gateways send their errors as plain JSON under HTTP 200.
    const cause = causeOfStatus(statusWithin(failure, text), text);
    return cause === "busy" || cause === "request" ? "address" : cause;
  }
  // Cerebras reports an overflow as a 400 with no message.
  if (status === 400 && !message) return "overflow";
  return causeOfStatus(status ?? statusWithin(failure, text), text);
}

/** Such as `"retryDelay": "37s"`, or "try again in 1m12.5s". Gemini gives both, and rounds the first down. */
function waitIn(text: string): number {
  const waits = [...text.matchAll(WAIT)].map(([, duration = ""]) =>
    [...duration.matchAll(/([\d.]+) ?(ms|[hms])/g)].reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0),
      0,
    ),
  );
  return Math.max(...waits) || Number.NaN;
}

function retryAfterMsOf(failure: Failure): number | undefined {
  const { headers } = failure;
  const after = headers?.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    /[a-z]{3}/i.test(after) ? Math.max(0, Date.parse(after) - Date.now()) : Number.parseFloat(after) * 1000,
    waitIn(textOf(failure)),
  ];
  return waits.map(Math.round).find((ms) => Number.isFinite(ms) && ms >= 0);
}

export function detailsOf(cause: Cause, failure: Failure): ModelErrorDetails {
  if (cause === "overflow") return { kind: "overflow", ...sizesIn(textOf(failure)) };
  const told = cause === "no_credit" ? undefined : failure.headers?.get("x-should-retry");
  const isTransient = told === "true" || (told !== "false" && TRANSIENT.some((each) => each === cause));
  return isTransient ? { kind: "transient", retryAfterMs: retryAfterMsOf(failure) } : { kind: "permanent" };
}
