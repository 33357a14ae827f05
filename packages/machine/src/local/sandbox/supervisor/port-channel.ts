// Connections into a sandbox, as HTTP/2 streams over one more pipe to its supervisor. So the host listens on nothing,
// and opens no path that a command could replace by a link.
import { once } from "node:events";
import { type ClientHttp2Session, connect as connectHttp2, constants, createServer } from "node:http2";
import { connect, Socket } from "node:net";
import { Duplex } from "node:stream";
import { splice } from "../network/sockets.ts";

const LOOPBACK = [
  { address: "127.0.0.1", family: 4 },
  { address: "::1", family: 6 },
];
const ANSWER_MS = 10_000;

/** The supervisor's end. */
export function servePorts(descriptor: number): void {
  const server = createServer().on("stream", (stream, headers) => {
    stream.on("error", () => undefined);
    const socket = connect({
      host: "loopback",
      lookup: (_name, _options, give) => process.nextTick(give, null, LOOPBACK),
      autoSelectFamily: true,
      port: Number(headers[":authority"]?.split(":")[1]),
      allowHalfOpen: true,
      noDelay: true,
    });
    once(socket, "connect")
      .then(() => {
        stream.respond();
        splice(stream, socket);
      })
      .catch(() => {
        socket.destroy();
        stream.close(constants.NGHTTP2_CONNECT_ERROR);
      });
  });
  server.emit("connection", new Socket({ fd: descriptor }));
}

/** The server's end. */
export class PortChannel {
  readonly #session: ClientHttp2Session;

  constructor(pipe: Duplex) {
    const options = { createConnection: () => pipe, settings: { enablePush: false } };
    this.#session = connectHttp2("http://sandbox", options).on("error", () => undefined);
  }

  connect(port: number): Promise<Duplex> {
    return new Promise((resolve, reject) => {
      const stream = this.#session.request({ ":method": "CONNECT", ":authority": `localhost:${port}` });
      const unanswered = setTimeout(() => stream.destroy(), ANSWER_MS);
      stream.on("error", () => undefined);
      stream.on("close", () => {
        clearTimeout(unanswered);
        reject(new Error(`Nothing listens on port ${port}.`));
      });
      stream.on("response", () => {
        clearTimeout(unanswered);
        // Wrapped, so that it is written only bytes: Node 20 garbles a string that is written together with a buffer.
        resolve(Duplex.from({ readable: stream, writable: stream }).on("error", () => undefined));
      });
    });
  }
}
