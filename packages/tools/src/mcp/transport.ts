import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import {
  Client,
  ReadBuffer,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
  UnsupportedProtocolVersionError,
  type VersionNegotiationMode,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { type ChildProgram, type LogTail, startProgram } from "../external/child-program.ts";
import type { McpSettings } from "./settings.ts";

/** The way to a server. Each attempt at a handshake needs a transport of its own. */
export interface Endpoint {
  newTransport(): Transport;
  process?: ChildProgram;
}

/** Not the SDK's stdio transport, which starts the process itself and leaves its children running, as with `npx`. */
function overStreams(input: Readable, output: Writable): Transport {
  const buffer = new ReadBuffer();
  function read(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      // The message is over the SDK's limit, and its request would wait for ever.
      return void transport.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers log to stdout by mistake, some of them in JSON.
      }
    }
  }
  const transport: Transport = {
    start: async () => void input.on("data", read),
    send: async (message) => void output.write(serializeMessage(message)),
    async close() {
      input.off("data", read);
      transport.onclose?.();
    },
  };
  return transport;
}

export function openEndpoint(settings: McpSettings, home: string, log: LogTail): Endpoint {
  const { command, args, env, type, url = "", headers } = settings;
  if (!command) {
    if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new Error("url: must begin with http:// or https://.");
    const Http = type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return { newTransport: () => new Http(new URL(url), { requestInit: { headers } }) };
  }
  const cwd = resolve(home, settings.cwd ?? ".");
  if (!existsSync(cwd)) throw new Error(`cwd: there is no folder ${cwd}.`);
  const process = startProgram(command, args, { cwd, env: { ...getDefaultEnvironment(), ...env } });
  const { stdin, stdout, stderr } = process.child;
  if (!stdin || !stdout) throw new Error(`${command} could not be started.`);
  log.follow(stderr);
  return { newTransport: () => overStreams(stdout, stdin), process };
}

const CURRENT_PROTOCOL = "2026-07-28";

async function connectBy(mode: VersionNegotiationMode, transport: Transport, signal: AbortSignal): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client({ name: "coppice", version: "1" }, { versionNegotiation: { mode } });
  const close = (): void => void transport.close().catch(() => undefined);
  signal.addEventListener("abort", close);
  try {
    await client.connect(transport);
    return client;
  } catch (error) {
    close();
    throw error;
  }
}

/**
 * Opens with `initialize`, and turns to the current protocol if that is refused. In the other order, older servers
 * that ignore an unknown first request, or exit on one, would not start. The signal closes the connection.
 */
export async function connect(newTransport: () => Transport, signal: AbortSignal): Promise<Client> {
  try {
    return await connectBy("legacy", newTransport(), signal);
  } catch (refusal) {
    if (refusal instanceof SdkError && refusal.code === SdkErrorCode.RequestTimeout) throw refusal;
    return connectBy({ pin: CURRENT_PROTOCOL }, newTransport(), signal).catch((error: unknown) => {
      const mismatch = [error, refusal].find((cause) => cause instanceof UnsupportedProtocolVersionError);
      if (!mismatch) throw refusal;
      throw new Error(`It speaks MCP ${mismatch.supported.join(", ")}, and Coppice speaks up to ${CURRENT_PROTOCOL}.`);
    });
  }
}
