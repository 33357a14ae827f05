import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";

/** An HTTP and WebSocket server that can be cut off from its clients. */
export class Loopback {
  /** While it is down, every new connection is cut too. */
  isDown = false;
  turnedAway = 0;
  readonly #server = createServer();
  readonly #sockets = new WebSocketServer({ server: this.#server });

  constructor(answer: (request: Request) => Promise<Response>, onSocket?: (socket: WebSocket) => void) {
    this.#server.on("connection", (socket) => {
      if (!this.isDown) return;
      this.turnedAway++;
      socket.destroy();
    });
    this.#server.on("request", async (incoming, outgoing) => {
      const request = await this.#requestOf(incoming).catch(() => undefined);
      if (!request) return;
      const response = await answer(request);
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      outgoing.end(Buffer.from(await response.arrayBuffer()));
    });
    this.#sockets.on("connection", (socket) => onSocket?.(socket));
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  cut(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
    this.#server.closeAllConnections();
  }

  close(): void {
    this.#server.close();
    this.cut();
  }

  async #requestOf(incoming: IncomingMessage): Promise<Request> {
    const [url, body] = [`${this.origin}${incoming.url}`, await buffer(incoming)];
    const headers = incoming.headers as Record<string, string>;
    // Feishu's SDK sends `{}` with a GET, which a `Request` cannot hold.
    const hasBody = body.length && incoming.method !== "GET";
    return new Request(url, { method: incoming.method, headers, body: hasBody ? new Uint8Array(body) : undefined });
  }
}
