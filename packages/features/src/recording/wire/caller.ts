import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { errorBodyOf, type ServedReply } from "./served-reply.ts";
import { MAX_REPLY_BYTES, unpackerFor } from "./unpack.ts";
import type { Head, UpstreamReply } from "./upstream.ts";
import { HOP_HEADERS } from "./upstream.ts";

const KEEP_ALIVE_MS = 5000;

function headersOf({ headers }: Head): OutgoingHttpHeaders {
  const passed = Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name));
  // HTML from the provider must not run with Coppice's origin.
  const isPage = /html|xml/.test(String(headers["content-type"]));
  return Object.fromEntries(isPage ? [...passed, ["content-security-policy", "sandbox"]] : passed);
}

/** The connection on which a recorded agent waits for its reply. */
export class Caller {
  /** Resolves when the reply is over, or the agent has hung up. */
  readonly closed: Promise<void>;
  #keepAlive?: NodeJS.Timeout;
  #isCut = false;
  #waiting = { contentType: "application/json", filler: "\n" };

  constructor(private readonly response: ServerResponse) {
    this.closed = new Promise((resolve) => (response.destroyed ? resolve() : response.once("close", resolve)));
    void this.closed.then(() => clearInterval(this.#keepAlive));
  }

  get hasLeft(): boolean {
    return this.response.destroyed && !this.response.writableEnded && !this.#isCut;
  }

  /** Whether the headers have been sent, after which the status cannot change. */
  get hasBegun(): boolean {
    return this.response.headersSent;
  }

  /** Byte for byte, as it comes. A reply that breaks off breaks off for the agent too. */
  relay(reply: UpstreamReply): void {
    const { response } = this;
    response.writeHead(reply.status, headersOf(reply));
    if (!reply.body.readableLength) response.flushHeaders();
    if (reply.body.errored) this.cut();
    else reply.body.on("error", () => this.cut()).pipe(response);
  }

  /** The agent asked for a stream, so `filler`, which it ignores, can keep the connection alive. */
  expectStream(filler: string): void {
    this.#waiting = { contentType: "text/event-stream", filler };
  }

  /** Keeps it from timing out while its reply is held back. */
  keepWaiting(): void {
    if (this.response.destroyed || this.response.writableEnded) return;
    const { contentType, filler } = this.#waiting;
    this.#keepAlive ??= setInterval(() => {
      if (!this.hasBegun) this.response.writeHead(200, { "content-type": contentType, "x-accel-buffering": "no" });
      this.response.write(filler);
    }, KEEP_ALIVE_MS);
  }

  /** Sends a provider's reply that was held back. If other headers were sent meanwhile, it must be decompressed. */
  async pass(head: Head, bytes: Buffer, { isWhole = true } = {}): Promise<void> {
    if (!this.hasBegun) return this.#send(head, bytes, isWhole);
    const unpack = unpackerFor(head.headers["content-encoding"], MAX_REPLY_BYTES);
    await unpack(bytes).then(
      (plain) => this.#send(head, plain, isWhole),
      () => this.cut(),
    );
  }

  serve({ contentType, pieces }: ServedReply): void {
    this.#send({ status: 200, headers: { "content-type": contentType } }, pieces.join(""));
  }

  /** The SDKs would ask again after a 409, unless they are told not to. */
  refuse(status: number, code: string, message: string): void {
    const headers = { "content-type": "application/json", "x-should-retry": String(status >= 500) };
    if (this.hasBegun) this.cut();
    else this.#send({ status, headers }, errorBodyOf(code, message));
  }

  /** Breaks the connection off. What was already written still arrives. */
  cut(): void {
    this.#isCut = true;
    clearInterval(this.#keepAlive);
    if (!this.response.writableEnded) this.response.socket?.destroySoon();
  }

  #send(head: Head, body: Buffer | string, isWhole = true): void {
    clearInterval(this.#keepAlive);
    if (this.response.writableEnded || this.#isCut) return;
    if (!this.hasBegun) this.response.writeHead(head.status, headersOf(head));
    if (isWhole) this.response.end(body);
    else this.response.write(body, () => this.cut());
  }
}
