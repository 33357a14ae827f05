import { addAbortSignal, pipeline, type Readable } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import type { ToolContext } from "@coppice/agent";
import type { WebResponse } from "@coppice/machine";
import { isPrivateHost, type Sandbox } from "@coppice/machine";
import { formatHost, hostsCover, messageOf, type Place, systemCodeOf, unlessAborted } from "@coppice/protocol";
import { hostOf, problemWith } from "./urls.ts";

const MOST_REDIRECTS = 10;
const MOST_MB = 4;
const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; Coppice)",
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip, br",
};
const REDIRECTS = [301, 302, 303, 307, 308];
const BINARY = /^(image(?!\/svg)|audio|video|font)\/|^application\/(pdf|zip|gzip|wasm)$/;

export interface Download {
  /** After redirects. */
  url: URL;
  status: number;
  /** Without its parameters. Empty if the server named none. */
  type: string;
  charset?: string;
  /** Absent if the type says that it is no text. */
  body?: Buffer;
  /** Why the body is incomplete, if it is. */
  cut?: string;
}

type Context = Pick<ToolContext, "signal" | "permitAlso"> & { sandbox: Pick<Sandbox, "get"> };

/** A time limit on all the requests of one call. It pauses while the user is being asked. */
class Deadline {
  readonly #abort = new AbortController();
  readonly signal = this.#abort.signal;
  #timer?: NodeJS.Timeout;
  #startedAt = 0;

  constructor(private leftMs: number) {
    this.start();
  }

  start(): void {
    this.#startedAt = performance.now();
    this.#timer = setTimeout(() => this.#abort.abort(), this.leftMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.leftMs = Math.max(0, this.leftMs - (performance.now() - this.#startedAt));
  }
}

function unpacked(response: WebResponse): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(br|(x-)?gzip|deflate)$/.test(encoding)) return response;
  // Like a browser, accept a compressed stream that lacks its last bytes.
  const unpacker =
    encoding === "br"
      ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  return pipeline(response, unpacker, () => undefined);
}

/** What has come is kept when the rest is too much, too slow or broken. */
async function readBody(response: WebResponse, signal: AbortSignal): Promise<Pick<Download, "body" | "cut">> {
  const pieces: Buffer[] = [];
  const upTo = (cut?: string): Pick<Download, "body" | "cut"> => ({ body: Buffer.concat(pieces), cut });
  let bytes = 0;
  try {
    for await (const piece of addAbortSignal(signal, unpacked(response))) {
      pieces.push(piece);
      bytes += piece.length;
      if (bytes > MOST_MB * 2 ** 20) return upTo(`is larger than ${MOST_MB} MB`);
    }
    return upTo();
  } catch (error) {
    if (bytes === 0) throw error;
    return upTo(signal.aborted ? "did not end in time" : "broke off");
  }
}

/** `start` has been permitted. Each other host, and each private address that a name leads to, is permitted on the way. */
export async function download(start: URL, context: Context, seconds = 20): Promise<Download> {
  const deadline = new Deadline(seconds * 1000);
  const signal = AbortSignal.any([context.signal, deadline.signal]);
  const permitted = [hostOf(start).host];
  const permit = async (url: URL, why: string): Promise<void> => {
    const { host } = hostOf(url);
    if (hostsCover(permitted, host)) return;
    signal.throwIfAborted();
    deadline.stop();
    const decision = await context.permitAlso?.({ url: url.href }, why);
    deadline.start();
    if (decision?.action !== "allow")
      throw new Error(decision?.reason.startsWith(why) ? decision.reason : `${why} ${decision?.reason ?? ""}`);
    permitted.push(host);
  };
  let url = start;
  const admit = async (address: Required<Place>): Promise<void> => {
    if (!isPrivateHost(address.name)) return;
    const place = formatHost(address);
    await permit(
      new URL(`${url.protocol}//${place}${url.pathname}${url.search}`),
      `${url.hostname} leads to ${place}.`,
    );
  };

  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      // A look-up cannot be cancelled.
      const response = await unlessAborted(context.sandbox.get({ url, headers: HEADERS, admit, signal }), signal);
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECTS.includes(status) || !headers.location) {
        const contentType = headers["content-type"]?.toLowerCase() ?? "";
        const type = /^[\w.+-]{1,50}\/[\w.+-]{1,100}/.exec(contentType)?.[0] ?? "";
        const charset = /charset="?([\w:.-]+)/.exec(contentType)?.[1];
        const read = BINARY.test(type) ? {} : await readBody(response, signal);
        response.destroy();
        context.signal.throwIfAborted();
        return { url, status, type, charset, ...read };
      }
      response.destroy();
      const next = redirectOf(url, headers.location);
      await permit(next, `${url.host} redirects to ${next.host}.`);
      url = next;
    }
    throw new Error(`${start.host} redirects in a circle, or more than ${MOST_REDIRECTS} times.`);
  } catch (error) {
    if (deadline.signal.aborted) throw new Error(`${url.host} did not answer within ${seconds} seconds.`);
    const code = systemCodeOf(error);
    throw code ? new Error(`${url.host} could not be read: ${messageOf(error) || code}.`) : error;
  } finally {
    deadline.stop();
  }
}

function redirectOf(from: URL, location: string): URL {
  // Node reads a header as Latin-1, and servers write this one in UTF-8.
  const text = Buffer.from(location, "latin1").toString();
  const href = URL.parse(text, from.href)?.href ?? "";
  const problem = problemWith(href);
  if (problem) throw new Error(`${from.host} redirects to an address that was not followed: it ${problem}.`);
  const next = new URL(href);
  next.hash ||= from.hash;
  return next;
}
