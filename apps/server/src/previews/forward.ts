import { type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { endToEnd, splice } from "@coppice/machine";

export const KEY_COOKIE = "coppice_preview";

/** An open connection to a port in a sandbox. */
export interface Way {
  port: number;
  connection: Duplex;
}

/**
 * Rewrites the headers as if the browser were at localhost, the only name that many dev servers accept, and removes the
 * link's key.
 */
function inward({ cookie = "", origin, ...others }: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const host = `localhost:${port}`;
  const cookies = cookie.split(/;\s*/).filter((pair) => pair && !pair.startsWith(`${KEY_COOKIE}=`));
  return {
    ...others,
    host,
    ...(origin && { origin: `http://${host}` }),
    ...(cookies.length > 0 && { cookie: cookies.join("; ") }),
  };
}

function headOf({ method, url, httpVersion }: IncomingMessage, headers: IncomingHttpHeaders): Buffer {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join("")}\r\n`, "latin1");
}

export async function forward(incoming: IncomingMessage, response: ServerResponse, way: Way): Promise<void> {
  const { port, connection } = way;
  if (incoming.socket.destroyed) return void connection.destroy();
  // Close the connection gracefully after a complete answer, since HTTP/2 treats many resets as an attack.
  response.on("close", () => (response.writableFinished ? connection.end().resume() : connection.destroy()));
  const headers = endToEnd(inward(incoming.headers, port));
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = request({ method: incoming.method, path: incoming.url, headers, createConnection: () => connection });
    const fail = (): void => reject(new Error(`The server on port ${port} closed the connection with no answer.`));
    incoming.pipe(sent.on("response", resolve).on("error", fail).on("close", fail));
  });
  const outward = endToEnd(answer.headers);
  const itself = new RegExp(`^http://(localhost|127\\.0\\.0\\.1):${port}(/+|$)`);
  if (outward.location) outward.location = outward.location.replace(itself, "/");
  // Sent at once, for a stream of events whose first is yet to come.
  response.writeHead(answer.statusCode ?? 502, outward).flushHeaders();
  await pipeline(answer, response);
}

export function forwardUpgrade(incoming: IncomingMessage, socket: Duplex, { port, connection }: Way): void {
  connection.write(headOf(incoming, inward(incoming.headers, port)));
  splice(socket, connection);
}

/** Turns an upgrade request back into a plain one, for a Node that has no `shouldUpgradeCallback` (before 22.21). */
export function withoutUpgrade(incoming: IncomingMessage, socket: Duplex): Duplex {
  const { upgrade: _, ...headers } = incoming.headers;
  socket.unshift(headOf(incoming, headers));
  return socket;
}
