// What both ends of a link agree on.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import type { Http2Session } from "node:http2";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";

export const SESSION_OPTIONS = {
  maxSessionMemory: 512,
  // Each run that is cancelled pings, and one ping too many would seem to be answered at once.
  maxOutstandingPings: 10_000,
  settings: { enablePush: false, initialWindowSize: 4 * 2 ** 20 },
};

const BEAT_MS = 2000;
const MOST_SILENT_BEATS = 10;

/** A real socket that leads to the link. On any other stream, Node's HTTP/2 can crash the process when it is cut. */
export async function socketTo(link: Duplex): Promise<Socket> {
  const folder = await mkdtemp(join(tmpdir(), "coppice-"));
  const [server, path] = [createServer(), join(folder, "link")];
  try {
    await once(server.listen(path), "listening");
    const near = connect(path);
    const [[far]] = (await Promise.all([once(server, "connection"), once(near, "connect")])) as [[Socket], unknown];
    const cut = (): void => void [far, link].map((each) => each.destroy());
    for (const each of [far, link]) each.on("error", cut).on("close", cut);
    if (link.destroyed) cut();
    far.pipe(link).pipe(far);
    return near.on("error", () => undefined);
  } finally {
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * A link can drop silently, so each end pings, and closes it after 20 seconds of silence. Missed pings are counted
 * instead of timed, so that a process which was suspended does not blame the link.
 */
export function keepAlive(session: Http2Session, link: Duplex): void {
  session.once("remoteSettings", () => session.setLocalWindowSize(32 * 2 ** 20));
  let silentBeats = 0;
  link.on("data", () => {
    silentBeats = 0;
  });
  const timer = setInterval(() => {
    if (++silentBeats > MOST_SILENT_BEATS) link.destroy();
    else if (!session.destroyed && silentBeats > 1) session.ping(() => undefined);
  }, BEAT_MS).unref();
  session.once("close", () => {
    clearInterval(timer);
    link.destroy();
  });
}
