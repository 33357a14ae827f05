// What both ends of a link agree on.
import type { Http2Session } from "node:http2";
import type { Duplex } from "node:stream";

export const SESSION_OPTIONS = {
  maxSessionMemory: 512,
  settings: { enablePush: false, initialWindowSize: 4 * 2 ** 20 },
};

const BEAT_MS = 2000;
const MOST_SILENT_BEATS = 10;

/**
 * A link can drop without a word, so each end pings, and ends the session after 20 seconds in which nothing came.
 * Beats are counted, not timed: a process that was suspended has not been listening.
 */
export function keepAlive(session: Http2Session, link: Duplex): void {
  session.once("remoteSettings", () => session.setLocalWindowSize(32 * 2 ** 20));
  let silentBeats = 0;
  link.on("data", () => {
    silentBeats = 0;
  });
  const timer = setInterval(() => {
    if (++silentBeats > MOST_SILENT_BEATS) session.destroy(new Error("it has not answered for 20 seconds"));
    else if (!session.destroyed && silentBeats > 1) session.ping(() => undefined);
  }, BEAT_MS).unref();
  link.once("close", () => session.destroy());
  session.once("close", () => clearInterval(timer));
}
