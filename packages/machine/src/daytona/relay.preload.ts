// Runs in a sandbox, as `node -e`. It takes one WebSocket that has the secret, and joins it to a new `node` process.
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { createWebSocketStream, type WebSocket, WebSocketServer } from "ws";
import { hashOf, LINKS_FOLDER, SECRET_HEADER } from "./relay-terms.ts";

const LONGEST_WAIT_MS = 60_000;
const TOUCH_MS = 10_000;
/** A WebSocket's close reason is limited to 123 bytes. */
const MOST_REASON_BYTES = 120;

const given = process.argv.slice(1);
const [hash, origin = "", ...args] = given;

/** Daytona answers a command only once it has ended, so the work goes on in a second process. */
function detach(): void {
  spawn(process.execPath, [...process.execArgv, "--", ...given], {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).once("message", (line) => process.stdout.write(`\n${line}\n`, () => process.exit(0)));
}

function markLink(): void {
  const file = join(homedir(), LINKS_FOLDER, origin);
  const touch = (): void => {
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, "");
    } catch {
      // Ignored: a full disk must not end the link, which is needed to clear that disk.
    }
  };
  touch();
  setInterval(touch, TOUCH_MS).unref();
  process.once("exit", () => rmSync(file, { force: true }));
}

function relay(socket: WebSocket): void {
  markLink();
  const child = spawn(process.execPath, args);
  const link = createWebSocketStream(socket).on("error", () => undefined);
  let complaint = "";
  child.stderr.on("data", (text) => {
    complaint = (complaint + text).replace(/[^ -~]+/g, " ").slice(-MOST_REASON_BYTES);
  });
  link.pipe(child.stdin.on("error", () => undefined));
  child.stdout.pipe(link, { end: false });
  socket.once("close", () => {
    child.stdout.unpipe(link).resume();
    child.stdin.end();
  });
  child.once("close", () => socket.close(1000, complaint.trim()));
}

function listen(): void {
  const giveUp = setTimeout(() => process.exit(1), LONGEST_WAIT_MS);
  const server = createServer((_request, response) => response.writeHead(404, { connection: "close" }).end());
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => undefined);
    if (!server.listening || hashOf(String(request.headers[SECRET_HEADER])) !== hash)
      return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    clearTimeout(giveUp);
    server.close();
    new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, relay);
  });
  let port = 0;
  // Every release of Daytona forwards this range of ports. Users' own servers usually listen below it.
  const tryPort = (): void => {
    port = randomInt(9300, 10_000);
    server.listen(port, "127.0.0.1");
  };
  server.on("error", tryPort).once("listening", () => process.send?.(`coppice port ${port}`));
  tryPort();
}

if (process.send) listen();
else detach();
