import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunQueue } from "@coppice/runs";
import { HOP_HEADERS, type Outgoing, type UpstreamReply } from "./wire/upstream.ts";

/** A forwarded request's headers hold the agent's URL as well as the agent's own headers. */
const MOST_HEADER_BYTES = 2 ** 20;
/**
 * After an outage, a session's last keeper has this long to get its lock back before any other server takes it. It may
 * be about to write a request, which a new keeper would write a second time.
 */
const HEAD_START_MS = 1500;

/** A session that this server keeps, or is trying to. */
interface Seat {
  users: number;
  isHeld: boolean;
  held: Promise<undefined>;
  left: AbortController;
}

/** Either this server keeps the session until `leave` is called, or `line` leads to the server that does. */
type Entry = { leave(): void; line?: undefined } | { line: Duplex };

/** Passes a request on to a session's keeper, as HTTP. Rejects if that is gone before it answers. */
export function sendErrand(line: Duplex, errand: object, { method, headers, body }: Outgoing): Promise<UpstreamReply> {
  const kept = headers.filter((_, index) => !HOP_HEADERS.test(headers[index - (index % 2)] ?? ""));
  const path = `/${Buffer.from(JSON.stringify(errand)).toString("base64url")}`;
  return new Promise((resolve, reject) => {
    const sent = request({ method, path, headers: kept, createConnection: () => line }, (reply) => {
      // The body may fail before anyone listens, which would end the process.
      reply.on("error", () => undefined);
      resolve({ status: reply.statusCode ?? 502, headers: reply.headers, body: reply });
    }).on("error", reject);
    if (Buffer.isBuffer(body)) sent.end(body);
    else body.pipe(sent);
  });
}

/**
 * One server, the session's keeper, holds the order of its requests, its open runs and its held replies in memory. The
 * first server to get a request is the keeper for as long as anything is open. The others forward requests to it.
 */
export class Keepers<Errand> {
  readonly #seats = new Map<string, Seat>();
  readonly #server = createServer({ requireHostHeader: false, maxHeaderSize: MOST_HEADER_BYTES });

  constructor(
    private readonly queue: RunQueue,
    serve: (errand: Errand, request: IncomingMessage, response: ServerResponse) => Promise<void>,
  ) {
    this.#server.on("request", (request, response) => {
      const errand = JSON.parse(Buffer.from(request.url?.slice(1) ?? "", "base64url").toString());
      serve(errand, request, response).catch(() => response.destroy());
    });
  }

  /** If the keeper has died or is frozen, this waits until another server has replaced it. */
  async enter(sessionId: string): Promise<Entry> {
    const { lines } = this.queue;
    if (!lines) return { leave: () => undefined };
    const seat = this.#seats.get(sessionId) ?? this.#want(sessionId);
    const leave = this.#use(sessionId, seat);
    if (seat.isHeld) return { leave };
    const decided = new AbortController();
    try {
      const line = await Promise.race([seat.held, lines.call(`recorder ${sessionId}`, decided.signal)]);
      if (!line) return { leave };
      leave();
      return { line };
    } catch (error) {
      leave();
      throw error;
    } finally {
      decided.abort();
    }
  }

  #use(sessionId: string, seat: Seat): () => void {
    seat.users++;
    return () => {
      if (--seat.users) return;
      if (this.#seats.get(sessionId) === seat) this.#seats.delete(sessionId);
      seat.left.abort();
    };
  }

  #want(sessionId: string, { wasKeeper = false } = {}): Seat {
    const [name, left] = [`recorder ${sessionId}`, new AbortController()];
    const take = (line: Duplex): void => {
      line.once("close", this.#use(sessionId, seat));
      this.#server.emit("connection", line);
    };
    const keep = async (lost: AbortSignal): Promise<void> => {
      const stopAnswering = this.queue.lines?.answer(name, take);
      const over = AbortSignal.any([lost, left.signal]);
      if (!over.aborted) await once(over, "abort");
      stopAnswering?.();
      if (left.signal.aborted) return;
      // The lock was lost with the connection, so ask for it again: runs that are open here still need the next
      // request.
      left.signal.addEventListener("abort", this.#use(sessionId, this.#want(sessionId, { wasKeeper: true })));
    };
    const held = new Promise<undefined>((resolve, reject) => {
      /** Gives how long to wait before asking again, if it has let the lock go. */
      const hold = async (lost: AbortSignal): Promise<number | undefined> => {
        const waitMs = (this.queue.reconnectedAt ?? Number.NEGATIVE_INFINITY) + HEAD_START_MS - performance.now();
        if (waitMs > 0 && !wasKeeper) return waitMs;
        seat.isHeld = true;
        resolve(undefined);
        await keep(lost);
        return undefined;
      };
      const ask = async (): Promise<void> => {
        const waitMs = await this.queue.exclusively(name, hold, left.signal);
        if (waitMs) await sleep(waitMs, undefined, { signal: left.signal }).then(ask);
      };
      ask().catch(reject);
    });
    held.catch(() => undefined);
    const seat: Seat = { users: 0, isHeld: false, held, left };
    this.#seats.set(sessionId, seat);
    return seat;
  }
}
