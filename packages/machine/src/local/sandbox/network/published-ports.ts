import { randomUUID } from "node:crypto";
import { createServer, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { TUNNEL_OPEN } from "./addresses.ts";
import { LOWEST_PORT, splice } from "./sockets.ts";

const MOST_PORTS = 64;
const LONGEST_COOKIE = 256;
const TLS_HANDSHAKE = 0x16;

/** Overwrites a cookie's value in each chunk of a stream, in place, and wherever the chunks are cut. */
function blanking(cookie: string): (chunk: Buffer) => void {
  const value = new RegExp(`(?<=${cookie}=)[\\w.-]+`, "g");
  let before = "";
  return (chunk) => {
    const text = before + chunk.toString("latin1");
    for (const { index, 0: found } of text.matchAll(value)) {
      const start = index - before.length;
      chunk.fill("x", Math.max(0, start), Math.max(0, start + found.length));
    }
    before = text.slice(-LONGEST_COOKIE);
  };
}

/** A sandbox's servers, shown on this machine's loopback so that the user can open them. */
export class PublishedPorts {
  readonly ports = new Set<number>();
  readonly #visitors = new Map<string, Socket>();

  constructor(private readonly loginCookie?: string) {}

  /** Listens for as long as `control` is open, and announces each visitor on it by a ticket. */
  publish(port: number, control: Duplex): void {
    const isValid = Number.isInteger(port) && port >= LOWEST_PORT && port < 2 ** 16;
    if (!isValid || this.ports.size >= MOST_PORTS || this.ports.has(port)) return void control.destroy();
    const waiting = new Set<string>();
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (visitor) => {
      const ticket = randomUUID();
      waiting.add(ticket);
      this.#visitors.set(ticket, visitor);
      visitor.on("error", () => undefined);
      visitor.on("close", () => {
        waiting.delete(ticket);
        this.#visitors.delete(ticket);
      });
      control.write(`${ticket}\n`);
    });
    this.ports.add(port);
    control.write(TUNNEL_OPEN);
    server.on("error", () => control.destroy()).listen(port, "127.0.0.1");
    control.on("end", () => control.destroy()).resume();
    control.on("close", () => {
      server.close();
      this.ports.delete(port);
      for (const ticket of waiting) this.#visitors.get(ticket)?.destroy();
    });
  }

  admit(ticket: string, inner: Duplex): void {
    const visitor = this.#visitors.get(ticket);
    this.#visitors.delete(ticket);
    if (!visitor) return void inner.destroy();
    inner.write(TUNNEL_OPEN);
    if (this.loginCookie) {
      // Cookies ignore ports, so a browser sends Coppice's login cookie here too. Blank it before the pipe sees each
      // chunk. Inside TLS it could not be found, so such a visitor is turned away before it sends any.
      visitor.once("data", (first: Buffer) => {
        if (first[0] === TLS_HANDSHAKE) for (const end of [visitor, inner]) end.destroy();
      });
      visitor.on("data", blanking(this.loginCookie));
    }
    splice(visitor, inner);
  }
}
