import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import type { AgentRequest, ClientHints, Json, WireFormat } from "@coppice/formats/wire";
import { hintsOf, protocolAt, WIRE_FORMATS } from "@coppice/formats/wire";
import type { WireProtocol } from "@coppice/protocol";
import { hasTooManyValues, isObject, MAX_JSON_DEPTH, MOST_MODEL_VALUES, messageOf, parseJson } from "@coppice/protocol";
import { isDeeperThan } from "@coppice/session";
import { unpackerFor } from "./unpack.ts";

/** The most that providers accept. A larger body is forwarded without being parsed. */
const MAX_REQUEST_BYTES = 32 * 2 ** 20;
const MOST_MESSAGES = 50_000;
const LONGEST_RAW_TEXT = 100_000;

const CREDENTIAL_NAME = /key|token|auth|secret|cookie|signature|password/i;
const HARMLESS_PARAMETERS = new Set(["beta", "api-version"]);
/** Without these, a request that is sent again would be refused or answered otherwise. */
const KEPT_HEADERS = /^(anthropic-(version|beta)|openai-beta|x-codex-beta-features|x-openai-internal-codex-[\w-]+)$/;

export interface Understood {
  protocol: WireProtocol;
  format: WireFormat;
  body: Json;
  request: AgentRequest;
}

/** A request that is no conversation, as far as it can be shown. */
export interface Raw {
  body: Json;
  problem: string;
}

/** One request of a recorded agent, as it arrived. */
export class Call {
  readonly arrivedAt = Date.now();
  readonly method: string;
  readonly headers: IncomingHttpHeaders;
  readonly rawHeaders: string[];
  readonly hints: ClientHints;
  #parsed?: Promise<Understood | Raw>;

  private constructor(
    request: IncomingMessage,
    /** Under the provider's base URL, with its query. */
    readonly path: string,
    readonly body: Buffer | Readable,
  ) {
    this.method = request.method ?? "GET";
    this.headers = request.headers;
    this.rawHeaders = request.rawHeaders;
    this.hints = hintsOf(request.headers);
  }

  /** Undefined if the caller hung up before its request was whole. */
  static read(request: IncomingMessage, path: string): Promise<Call | undefined> {
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const onEnd = (): void => resolve(new Call(request, path, Buffer.concat(chunks)));
      const onData = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        if (size <= MAX_REQUEST_BYTES) return;
        request.pause().off("data", onData).off("end", onEnd).unshift(Buffer.concat(chunks));
        resolve(new Call(request, path, Readable.from(request.iterator({ destroyOnReturn: false }))));
      };
      if (request.destroyed) resolve(undefined);
      request.on("data", onData).on("end", onEnd);
      request.on("close", () => resolve(undefined));
    });
  }

  /** Lists of models, counts of tokens and the like are passed on and not kept. */
  get isWorthRecording(): boolean {
    return this.method === "POST" && !/\/(count_tokens|input_tokens)(\?|$)/.test(this.path);
  }

  /** Everything in the headers or query that may be a credential, the longest first. */
  get credentials(): string[] {
    const inHeaders = Object.entries(this.headers).flatMap(([name, value = []]) =>
      CREDENTIAL_NAME.test(name) ? value : [],
    );
    const inQuery = [...this.#query].flatMap(([name, value]) => (HARMLESS_PARAMETERS.has(name) ? [] : value));
    const words = inHeaders.flatMap((value) => value.split(/[\s;,]+|=(?=[^=\s])/));
    return [...words, ...inQuery].sort((a, b) => b.length - a.length);
  }

  /** The query with nothing that could be a credential. */
  get safeQuery(): string {
    const query = new URLSearchParams([...this.#query].filter(([name]) => HARMLESS_PARAMETERS.has(name))).toString();
    return query && `?${query}`;
  }

  get keptHeaders(): Record<string, string> | undefined {
    const kept = Object.entries(this.headers).filter(([name]) => KEPT_HEADERS.test(name));
    return kept.length ? Object.fromEntries(kept.map(([name, value]) => [name, String(value)])) : undefined;
  }

  /** Never rejects. */
  parse(): Promise<Understood | Raw> {
    this.#parsed ??= this.#parse().catch((error: unknown) => ({
      body: {},
      problem: `Its body could not be read: ${messageOf(error)}.`,
    }));
    return this.#parsed;
  }

  get #query(): URLSearchParams {
    return new URLSearchParams(this.path.split("?").slice(1).join("?"));
  }

  async #parse(): Promise<Understood | Raw> {
    if (!Buffer.isBuffer(this.body)) throw new Error(`it is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB`);
    const text = (await unpackerFor(this.headers["content-encoding"], MAX_REQUEST_BYTES)(this.body)).toString();
    if (hasTooManyValues(text)) throw new Error(`it holds more than ${MOST_MODEL_VALUES} values`);
    const body = parseJson(text);
    if (!isObject(body) || isDeeperThan(MAX_JSON_DEPTH, body)) {
      const problem = `Its body is no JSON object, or is nested more than ${MAX_JSON_DEPTH} deep.`;
      return { body: { text: text.slice(0, LONGEST_RAW_TEXT) }, problem };
    }
    const protocol = protocolAt(this.path);
    if (!protocol) return { body, problem: "It is no request of Chat Completions, Responses or Messages." };
    const format = WIRE_FORMATS[protocol];
    const request = format.read(body);
    if (request && request.pieces.length > MOST_MESSAGES) throw new Error(`it holds over ${MOST_MESSAGES} messages`);
    return request
      ? { protocol, format, body, request }
      : { body, problem: "It holds no conversation with one reply to come." };
  }
}
