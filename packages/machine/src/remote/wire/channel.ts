import { once } from "node:events";
import type { Http2Stream } from "node:http2";
import { Duplex } from "node:stream";
import { CoppiceError, type ErrorCode, messageOf } from "@coppice/protocol";
import * as z from "zod";
import type { Chunks } from "../../checkpoints/object-streams.ts";

const [VALUE, BYTES, FAILURE] = [0, 1, 2];
const HEAD_BYTES = 5;
const CHUNK_BYTES = 1 << 18;
/** The list of a folder with 100,000 files fits. */
const MAX_FRAME_BYTES = 64 * 2 ** 20;
const MAX_UNREAD_BYTES = 4 * 2 ** 20;

/**
 * The error codes accepted from the other side. It must not be able to claim that a login ended or a session is busy.
 */
const CODES = ["invalid_request", "forbidden", "not_found", "no_checkpoint", "too_large", "storage_failed"] as const;
const Failure = z.object({
  code: z
    .enum(CODES satisfies readonly ErrorCode[])
    .optional()
    .catch(undefined),
  message: z.string().transform((text) => text.slice(0, 4000)),
});

/** The other side has gone, or has broken the rules. */
export class ChannelBroken extends Error {}

/**
 * One call, on a stream of its own: JSON values and runs of bytes, in both directions. HTTP/2 lets many share a link,
 * and slows a sender down to its reader. Neither side resets a stream, since many resets count as an attack.
 */
export class Channel {
  readonly #over = new AbortController();
  readonly #frames: { kind: number; payload: Buffer }[] = [];
  #pieces: Buffer[] = [];
  #pieceBytes = 0;
  #neededBytes = HEAD_BYTES;
  #unreadBytes = 0;
  #wake?: () => void;

  constructor(private readonly stream: Http2Stream) {
    stream.on("data", (piece: Buffer) => this.#take(piece));
    for (const event of ["end", "close", "error"]) stream.on(event, () => this.#end("the link was lost"));
  }

  /** Aborts when either side has hung up. What has come can still be received. */
  get signal(): AbortSignal {
    return this.#over.signal;
  }

  /** Does not wait for the reader, so use it only for small or one-off values. */
  send(value: unknown): void {
    this.#write(VALUE, Buffer.from(JSON.stringify(value ?? null)));
  }

  fail(error: unknown): void {
    const code = error instanceof CoppiceError ? error.code : undefined;
    this.#write(FAILURE, Buffer.from(JSON.stringify({ code, message: messageOf(error) })));
  }

  async sendBytes(chunks: Chunks): Promise<void> {
    for await (const chunk of chunks) await this.#sendChunk(chunk);
    this.#write(BYTES, Buffer.alloc(0));
  }

  async receive<Value>(schema: z.ZodType<Value>): Promise<Value> {
    return parsed(schema, await this.#next(VALUE));
  }

  async *receiveBytes(maxBytes = Infinity): AsyncGenerator<Buffer, void, undefined> {
    let total = 0;
    for (let chunk = await this.#next(BYTES); chunk.length; chunk = await this.#next(BYTES)) {
      total += chunk.length;
      if (total > maxBytes) throw new ChannelBroken("it sent more than was asked for");
      yield chunk;
    }
  }

  async receiveBuffer(maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.receiveBytes(maxBytes)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  /** The channel as a byte stream in both directions. */
  asSocket(): Duplex {
    const incoming = this.receiveBytes();
    const socket: Duplex = new Duplex({
      read: () =>
        void incoming.next().then(
          ({ value }) => socket.push(value ?? null),
          (error) => socket.destroy(error),
        ),
      write: (chunk, _encoding, done) => void this.#sendChunk(chunk).then(() => done(), done),
      final: (done) => void this.sendBytes([]).then(() => done(), done),
      destroy: (error, done) => {
        this.close();
        done(error);
      },
    });
    return socket;
  }

  close(): void {
    this.#frames.length = 0;
    this.#end("the call was given up");
    if (!this.stream.destroyed) this.stream.end().resume();
  }

  async #sendChunk(chunk: Uint8Array): Promise<void> {
    const { signal, stream } = this;
    for (let start = 0; start < chunk.length; start += CHUNK_BYTES) {
      this.#write(BYTES, chunk.subarray(start, start + CHUNK_BYTES));
      if (stream.writableLength > 4 * CHUNK_BYTES) await once(stream, "drain", { signal }).catch(() => undefined);
      // The other side may have said why it stopped reading.
      if (signal.aborted) await this.#next(FAILURE);
    }
  }

  #write(kind: number, payload: Uint8Array): void {
    if (!this.stream.writable) return;
    const head = Buffer.alloc(HEAD_BYTES, kind);
    head.writeUInt32BE(payload.length, 1);
    this.stream.write(Buffer.concat([head, payload]));
  }

  async #next(wanted: number): Promise<Buffer> {
    let frame = this.#frames.shift();
    while (!frame) {
      this.signal.throwIfAborted();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      frame = this.#frames.shift();
    }
    this.#unreadBytes -= HEAD_BYTES + frame.payload.length;
    if (this.#unreadBytes < MAX_UNREAD_BYTES) this.stream.resume();
    if (frame.kind === FAILURE) {
      const { code, message } = parsed(Failure, frame.payload);
      throw code ? new CoppiceError(code, message) : new Error(message);
    }
    if (frame.kind !== wanted) throw new ChannelBroken("it sent something other than what was asked for");
    return frame.payload;
  }

  #take(piece: Buffer): void {
    if (this.signal.aborted) return;
    this.#pieces.push(piece);
    this.#pieceBytes += piece.length;
    if (this.#pieceBytes < this.#neededBytes) return;
    let rest = Buffer.concat(this.#pieces);
    for (;;) {
      this.#neededBytes = HEAD_BYTES + (rest.length < HEAD_BYTES ? 0 : rest.readUInt32BE(1));
      if (rest.length < this.#neededBytes) break;
      this.#frames.push({ kind: rest.readUInt8(0), payload: rest.subarray(HEAD_BYTES, this.#neededBytes) });
      this.#unreadBytes += this.#neededBytes;
      rest = rest.subarray(this.#neededBytes);
    }
    [this.#pieces, this.#pieceBytes] = [[rest], rest.length];
    if (this.#neededBytes > MAX_FRAME_BYTES) this.#end("it sent an answer of over 64 MiB");
    else if (this.#unreadBytes >= MAX_UNREAD_BYTES) this.stream.pause();
    this.#wake?.();
  }

  #end(why: string): void {
    this.#over.abort(new ChannelBroken(why));
    this.#wake?.();
  }
}

function parsed<Value>(schema: z.ZodType<Value>, json: Buffer): Value {
  try {
    return schema.parse(JSON.parse(json.toString()));
  } catch {
    throw new ChannelBroken("it sent an answer that is not valid");
  }
}
