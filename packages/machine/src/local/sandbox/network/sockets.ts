import { readFile } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import type { Duplex } from "node:stream";

const LISTENING = /^\s*\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A /gm;
/** How `/proc/net` spells the addresses that answer on loopback. */
const ANSWERS_ON: Record<string, string[]> = {
  "00000000": ["127.0.0.1"],
  "0100007F": ["127.0.0.1"],
  "0000000000000000FFFF00000100007F": ["127.0.0.1"],
  "00000000000000000000000000000000": ["127.0.0.1", "::1"],
  "00000000000000000000000001000000": ["::1"],
};

/** A sandbox has no right to listen on a lower port. */
export const LOWEST_PORT = 1024;

/** What listens on the loopback of the caller's own network. */
export async function loopbackListeners(): Promise<{ address: string; port: number }[]> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  return [...tables.join("").matchAll(LISTENING)]
    .flatMap(([, spelling = "", digits = ""]) =>
      (ANSWERS_ON[spelling] ?? []).map((address) => ({ address, port: Number.parseInt(digits, 16) })),
    )
    .filter(({ port }) => port >= LOWEST_PORT);
}

/** Joins two connections. Each direction ends by itself, and a failure ends both. */
export function splice(one: Duplex, other: Duplex): void {
  pipe(one, other);
  pipe(other, one);
}

function pipe(from: Duplex, to: Duplex): void {
  from.on("error", () => to.destroy()).pipe(to);
  from.on("close", () => to.end(() => to.destroy()));
  if (from.destroyed) to.destroy();
}

/** `Trailer` is dropped too: Node throws an uncatchable error if a body of known length announces a trailer. */
const HOP_HEADERS = /^(connection|keep-alive|proxy-.*|trailer|upgrade)$/;

/** The headers that a proxy passes on. */
export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}
