import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { LogTail } from "../outside/log-tail.ts";
import { spawnTethered, type TetheredProcess } from "../outside/tethered-process.ts";
import type { McpSettings } from "./settings.ts";

export interface Link {
  transport: Transport;
  process?: TetheredProcess;
}

export function openLink(settings: McpSettings, home: string, log: LogTail): Link {
  const { command, args, env, type, url = "", headers } = settings;
  if (!command) {
    if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new Error("url: must begin with http:// or https://.");
    const Http = type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return { transport: new Http(new URL(url), { requestInit: { headers } }) };
  }
  const cwd = resolve(home, settings.cwd ?? ".");
  if (!existsSync(cwd)) throw new Error(`cwd: there is no folder ${cwd}.`);
  // The SDK's client transport would leave behind what the command starts, as `npx` does. Its transport over two
  // streams is named for servers, and speaks the same lines either way.
  const process = spawnTethered(command, args, { cwd, env: { ...getDefaultEnvironment(), ...env } });
  const { stdin, stdout, stderr } = process.child;
  if (!stdin || !stdout) throw new Error(`${command} could not be started.`);
  log.follow(stderr);
  return { transport: new StdioServerTransport(stdout, stdin), process };
}
