import { once, setMaxListeners } from "node:events";
import { CoppiceError } from "@coppice/protocol";
import type { Frame, Sink } from "@coppice/runs";
import type { Response } from "express";

const HEARTBEAT_MS = 10_000;
const RECONNECT_MS = 1000;
const GIVEN_UP = new CoppiceError("invalid_request", "The request was given up.");

export const openStreams = new Set<Response>();

function format({ seq, json }: Frame): string {
  return seq === undefined ? `data: ${json}\n\n` : `id: ${seq}\ndata: ${json}\n\n`;
}

export function whenReaderLeaves(response: Response): AbortSignal {
  const left = new AbortController();
  setMaxListeners(0, left.signal);
  response.once("close", () => left.abort(GIVEN_UP));
  return left.signal;
}

/** Answers with the events that `produce` sends, or with 204, which stops an EventSource, if it has none. */
export async function streamEvents(response: Response, produce: (sink: Sink) => Promise<void>): Promise<void> {
  if (response.closed) return;
  const signal = whenReaderLeaves(response);
  let heartbeat: NodeJS.Timeout | undefined;

  const open = (): void => {
    if (response.headersSent) return;
    response.writeHead(200, {
      "Content-Type": "text/event-stream; charset=utf-8",
      "Cache-Control": "no-cache",
      "X-Accel-Buffering": "no",
    });
    openStreams.add(response);
    response.write(`retry: ${RECONNECT_MS}\n\n`);
    heartbeat = setInterval(() => response.writableNeedDrain || response.write(": heartbeat\n\n"), HEARTBEAT_MS);
  };
  const send = async (frames: readonly Frame[]): Promise<void> => {
    open();
    if (!response.write(frames.map(format).join(""))) await once(response, "drain", { signal });
  };

  try {
    await produce({ signal, open, send });
    if (!response.headersSent) response.status(204);
    response.end();
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(heartbeat);
    openStreams.delete(response);
  }
}
