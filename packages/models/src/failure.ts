import { ModelError } from "@coppice/agent";
import type { Endpoint } from "./endpoint.ts";
import { wordsOf } from "./provider-words.ts";

export type FailureKind = "unreachable" | "refused" | "reported" | "not_a_stream" | "malformed" | "cut";

/** What went wrong, as the wire told it. It may quote the key, so only its `explain`ed form leaves the package. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    /** A response body, a chunk or a network error. */
    readonly detail?: unknown,
    readonly status?: number,
  ) {
    super(wordsOf(detail));
  }
}

const MAX_WORDS_LENGTH = 600;
const SHORTEST_REAL_KEY = 8;

const WHAT_HAPPENED: Record<FailureKind, string> = {
  unreachable: "could not be reached",
  refused: "answered",
  reported: "reported an error",
  not_a_stream: "did not answer with an event stream",
  malformed: "sent an event that could not be read",
  cut: "broke off before its answer was complete",
};

const OVERFLOW = /context.(length|window|size|limit)|(prompt|input) (is )?too long|maximum prompt length/i;
const UNKNOWN_MODEL = /\bmodel\b.{0,200}(not.found|not exist)|(no such|unknown|invalid|not a valid) model/i;
const NO_CREDIT = /quota|credit|balance|billing|spend.limit/i;

function adviceFor({ kind, status = 0, message }: Failure, { baseUrl, modelId, apiKey }: Endpoint): string {
  const checkUrl = baseUrl.endsWith("/v1")
    ? "Check that the base URL is that of the model's API."
    : "Check the base URL: most end in /v1.";
  if (kind === "unreachable") return "Check that it is running, and that the base URL is right.";
  if (kind === "cut") return "Try again. If it keeps happening, look at that server's log.";
  if (kind === "malformed") return `Try again. ${checkUrl}`;
  if (status === 401 || status === 403) {
    return apiKey ? "Check that the API key is right, and may use this model." : "No API key is set: set one.";
  }
  if (status === 402 || (status === 429 && NO_CREDIT.test(message))) return "Check the account's credit and limits.";
  if (status === 429) return "Wait a little, then try again.";
  if (UNKNOWN_MODEL.test(message)) return `Check that this server has a model named "${modelId}".`;
  if (status === 413 || OVERFLOW.test(message)) {
    return "Go back to an earlier message, start a new session, or use a model with a larger context window.";
  }
  if (kind === "not_a_stream") return `${checkUrl} The server must support streaming.`;
  if (status === 404 || status === 405) return `${checkUrl} Check the model's name too.`;
  if (kind === "reported" || status === 408 || status >= 500) return "Try again in a moment.";
  return "Check the model's name and the run's settings.";
}

function withoutKey(words: string, key: string | undefined): string {
  if (!key) return words;
  if (key.length >= SHORTEST_REAL_KEY) return words.replaceAll(key, "[key]");
  // A placeholder such as "x" is also a part of ordinary words.
  return words.replace(new RegExp(`(?<!\\w)${key.replace(/\W/g, "\\$&")}(?!\\w)`, "g"), "[key]");
}

function asSentence(words: string): string {
  const line = words.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const short = line.length > MAX_WORDS_LENGTH ? `${line.slice(0, MAX_WORDS_LENGTH)}…` : line;
  return short.toWellFormed().replace(/(?<![.!?…。])$/, ".");
}

/** One message for the user: what happened, the provider's own words, and what to try. */
export function explain(failure: Failure, endpoint: Endpoint): ModelError {
  const happened = [WHAT_HAPPENED[failure.kind], failure.status].filter(Boolean).join(" ");
  // The key goes before the words are cut short, or half of it could stay.
  const words = withoutKey(failure.message, endpoint.apiKey).trim();
  const account = asSentence(words ? `${happened}: ${words}` : happened);
  return new ModelError(`The model server at ${endpoint.baseUrl} ${account} ${adviceFor(failure, endpoint)}`);
}
