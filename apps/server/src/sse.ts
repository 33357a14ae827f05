import { once, setMaxListeners } from "node:events";
import type { Frame, Sink } from "@coppice/runtime";
import type { Response } from "express";

const HEARTBEAT_MS = 10_000;
const RECONNECT_MS = 1000;

function format({ seq, json }: Frame): string {
  return seq === undefined ? `data: ${json}\n\n` : `id: ${seq}\ndata: ${json}\n\n`;
}

/** Answers with the events that `produce` sends, or with 204, which stops an EventSource, if it has none. */
export async function streamEvents(response: Response, produce: (sink: Sink) => Promise<void>): Promise<void> {
  const left = new AbortController();
  const { signal } = left;
  setMaxListeners(0, signal);
  if (response.closed) return;
  response.on("close", () => left.abort());
  let heartbeat: NodeJS.Timeout | undefined;

  const open = (): void => {
    if (response.headersSent) return;
    response.writeHead(200, {
      "Content-Type": "text/event-stream; charset=utf-8",
      "Cache-Control": "no-cache",
      "X-Accel-Buffering": "no",
    });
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
  }
}
