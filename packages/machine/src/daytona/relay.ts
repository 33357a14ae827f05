// A byte stream to a process in a sandbox: a WebSocket through Daytona's proxy for previews, to `relay.preload.ts`.
// Daytona's own ways do not fit: a command's input and logs are lines of text, and the logs are kept on disk.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { messageOf, unlessAborted } from "@coppice/protocol";
import type { Sandbox } from "@daytona/sdk";
import { createWebSocketStream, WebSocket } from "ws";
import type { RemoteProcess } from "../remote/link.ts";
import { nodeCommand } from "../remote/ssh.ts";
import { programPath } from "../system/programs.ts";
import { hashOf, LINKS_FOLDER, SECRET_HEADER } from "./relay-terms.ts";

const LONGEST_COMMAND_SECONDS = 30;
const MAX_MESSAGE_BYTES = 4 * 2 ** 20;
const NO_NODE =
  'its snapshot has no Node.js on the PATH. Choose a snapshot with 20.19 or newer, or give its path as "node"';

export interface RelayOptions {
  node?: string;
  /** Tells this server from others. */
  origin: string;
}

const execute = (sandbox: Sandbox, command: string): Promise<{ exitCode: number; result: string }> =>
  sandbox.process.executeCommand(command, undefined, undefined, LONGEST_COMMAND_SECONDS);

/** Gives the port that it listens on. */
async function startRelay(sandbox: Sandbox, node: string | undefined, args: string[]): Promise<number> {
  // Compressed, since Linux limits an argument to 128 KB.
  const packed = gzipSync(await readFile(programPath("relay", "preload.cjs"))).toString("base64");
  const code = `eval(require("zlib").gunzipSync(Buffer.from("${packed}","base64")).toString())`;
  const { exitCode, result } = await execute(sandbox, nodeCommand(node, ["-e", code, "--", ...args]));
  const port = /^coppice port (\d{4})$/m.exec(result)?.[1];
  if (port) return Number(port);
  throw new Error(exitCode === 127 ? NO_NODE : `Node.js failed there (${exitCode}). ${result.trim().slice(-300)}`);
}

export async function launchIn(
  sandbox: Sandbox,
  { node, origin }: RelayOptions,
  args: string[],
  signal: AbortSignal,
): Promise<RemoteProcess> {
  const secret = randomBytes(32).toString("hex");
  const starting = startRelay(sandbox, node, [hashOf(secret), origin, ...args]);
  const { url, token } = await unlessAborted(
    starting.then((port) => sandbox.getPreviewLink(port)),
    signal,
  );
  const socket = new WebSocket(url.replace(/^http/, "ws"), {
    headers: { "x-daytona-preview-token": token, [SECRET_HEADER]: secret },
    ...{ handshakeTimeout: 30_000, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false },
  });
  // Made at once, since the first message may come with the handshake.
  const stdio = createWebSocketStream(socket).on("error", () => undefined);
  const ended = new Promise<string>((resolve) =>
    socket.once("close", (_code, reason) => resolve(String(reason) || "the link was lost")),
  );
  try {
    await once(socket, "open", { signal });
  } catch (error) {
    stdio.destroy();
    throw new Error(`Daytona's proxy did not connect to the sandbox (${messageOf(error)})`);
  }
  return { stdio, ended };
}

export async function isLinkedToAnotherServer(sandbox: Sandbox, origin: string): Promise<boolean> {
  const { result } = await execute(sandbox, `find ~/${LINKS_FOLDER} -type f -mmin -1 ! -name ${origin} 2>/dev/null`);
  return result.includes(`${LINKS_FOLDER}/`);
}
