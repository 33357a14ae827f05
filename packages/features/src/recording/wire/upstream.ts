import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { protocolAt, replyOf, WIRE_FORMATS } from "@coppice/formats/wire";
import { DEMO } from "@coppice/models/providers";
import type { NetworkOptions } from "@coppice/models/recording";
import { demoBlocks, dispatcherFor, Failure } from "@coppice/models/recording";
import { CoppiceError, finishDraft, hasTooManyValues, isNestedTooDeep, isObject, parseJson } from "@coppice/protocol";
import { newId } from "@coppice/session";
import { pairResults } from "../threading/steps.ts";
import { errorBodyOf, servedReplyOf } from "./served-reply.ts";

export interface Head {
  status: number;
  headers: Record<string, string | string[] | undefined>;
}

export type UpstreamReply = Head & { body: Readable };

export interface Outgoing {
  method: string;
  /** A flat list of alternating names and values. */
  headers: string[];
  body: Buffer | Readable;
}

/** Where one request goes. */
export interface Upstream {
  /** Empty for the demo model. */
  baseUrl: string;
  /** Without its query. */
  url: string;
  /** A server that cannot be reached gives 502. Rejects only once the signal has aborted. */
  send(request: Outgoing, signal: AbortSignal): Promise<UpstreamReply>;
}

/** These are about one connection, so they are not passed on. */
export const HOP_HEADERS = /^(connection|keep-alive|proxy-\w+|te|trailer|transfer-encoding|upgrade|expect|host)$/i;

export const DEMO_URL = `${DEMO}:`;
const DEMO_PAUSE_MS = 40;
const BYTES_PER_TOKEN = 4;

export function refusal(status: number, code: string, message: string): UpstreamReply {
  const body = Readable.from([Buffer.from(errorBodyOf(code, message))]);
  return { status, headers: { "content-type": "application/json" }, body };
}

/** Clients disagree on whether `/v1` belongs to the base URL or to the path. */
function joinUrl(baseUrl: string, path: string): URL {
  const base = new URL(`${baseUrl}/`);
  let rest = path.replace(/^\/+/, "");
  if (base.pathname.endsWith("/v1/")) rest = rest.replace(/^v1\//, "");
  else if (base.pathname === "/" && rest.startsWith("messages")) rest = `v1/${rest}`;
  const url = new URL(`./${rest}`, base);
  if (url.href.startsWith(base.href) && !/\.\.%(2f|5c)|%(2f|5c)\.\./i.test(url.pathname.replace(/%2e/gi, ".")))
    return url;
  throw new CoppiceError("invalid_request", "The path leads out of the provider's base URL.");
}

export function serverAt(baseUrl: string, path: string, network: NetworkOptions): Upstream {
  const url = joinUrl(baseUrl, path);
  return {
    baseUrl,
    url: url.origin + url.pathname,
    async send({ method, headers, body }, signal) {
      try {
        const dispatcher = await dispatcherFor(url, network);
        const reply = await dispatcher.request({
          ...{ origin: url.origin, path: url.pathname + url.search, method, headers, signal },
          body: Buffer.isBuffer(body) && !body.length ? undefined : body,
        });
        // Whoever reads the body sees its error. An error on a body that is never read must not end the process.
        reply.body.on("error", () => undefined);
        return { status: reply.statusCode, headers: reply.headers, body: reply.body };
      } catch (error) {
        signal.throwIfAborted();
        return refusal(
          502,
          "unreachable",
          `Coppice could not reach ${baseUrl}: ${new Failure("unreachable", error).message}`,
        );
      }
    },
  };
}

async function* paced(pieces: string[], signal: AbortSignal): AsyncGenerator<Buffer> {
  for (const piece of pieces) {
    await sleep(DEMO_PAUSE_MS, undefined, { signal });
    yield Buffer.from(piece);
  }
}

/** The demo model as a server of all three protocols. */
export function demoAt(path: string): Upstream {
  const protocol = protocolAt(path);
  return {
    baseUrl: "",
    url: DEMO_URL + path.split("?")[0],
    async send({ body: bytes }, signal) {
      const text = Buffer.isBuffer(bytes) ? bytes.toString() : "";
      const body = hasTooManyValues(text) || isNestedTooDeep(text) ? undefined : parseJson(text);
      const request = protocol && isObject(body) ? WIRE_FORMATS[protocol].read(body) : undefined;
      if (!protocol || !request)
        return refusal(404, "not_found", "The demo model answers only Chat Completions, Responses and Messages.");
      const steps = pairResults(request.pieces.flatMap(({ message }) => (message ? { message } : [])));
      const blocks = demoBlocks({ ...request, purpose: "turn", messages: steps.map(({ message }) => message) });
      const content = finishDraft(
        blocks.map((block) => ({ ...block, toolCallId: `call_${newId()}` })),
        "stop",
      );
      const tokensIn = (written: string): number => Math.ceil(written.length / BYTES_PER_TOKEN);
      const usage = { input: tokensIn(text), output: tokensIn(blocks.map((block) => block.text).join("")) };
      const { contentType, pieces } = servedReplyOf(protocol, request, { ...replyOf(content, DEMO), usage }, newId());
      const stream = Readable.from(paced(pieces, signal)).on("error", () => undefined);
      return { status: 200, headers: { "content-type": contentType }, body: stream };
    },
  };
}
