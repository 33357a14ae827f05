import { once } from "node:events";
import { createServer, IncomingMessage, type Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { CoppiceError, messageOf, systemCodeOf } from "@coppice/protocol";
import { Secrets } from "@coppice/tools";
import { isLoopback, urlHost } from "./access.ts";
import { type Build, createApp } from "./app.ts";
import type { Backend } from "./backend.ts";
import type { Config } from "./home/config.ts";
import { type Ownership, tryToOwn } from "./home/ownership.ts";
import { makeParts } from "./parts.ts";
import { isUpgraded } from "./previews/names.ts";

/** How long a stopping server waits for its readers to take their last events. */
const LAST_WORDS_MS = 2000;
/** Node's own five minutes would cut off a large upload on a slow line. */
const LONGEST_REQUEST_MS = 12 * 3_600_000;

export interface RunningServer {
  url: string;
  /** The user's own folder that new sessions get. */
  workspace?: string;
  backend: Pick<Backend, "store" | "queue">;
  defaultModel(): Promise<string>;
  /** Only for a long-running server: a command that only lists sessions must not spend money. */
  resumeExperiments(): Promise<void>;
  /** Ends the runs as interrupted, and stops. */
  close(): Promise<void>;
  /** Stops once no run is left. */
  closeWhenIdle(): Promise<void>;
}

function listenFailure(error: unknown, { host, port }: Config): CoppiceError {
  const advice: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use. Stop the program that has it, or set PORT to another.`,
    EACCES: `This user may not listen on port ${port}. Set PORT to one above 1023.`,
  };
  const otherwise = `Cannot listen on ${host}: ${messageOf(error)}. Set COPPICE_HOST to an address of this machine.`;
  return new CoppiceError("invalid_request", advice[systemCodeOf(error) ?? ""] ?? otherwise);
}

async function listen(server: Server, config: Config): Promise<string> {
  await once(server.listen(config.port, config.host), "listening").catch((error: unknown) => {
    throw listenFailure(error, config);
  });
  const { address, port } = server.address() as AddressInfo;
  const isEveryAddress = address === "0.0.0.0" || address === "::";
  return `http://${isEveryAddress ? "127.0.0.1" : urlHost(address)}:${port}`;
}

/** Resolves once every response has been sent, or could not be in time. */
async function hangUp(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), LAST_WORDS_MS);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}

async function serve(config: Config, build: Build, ownership: Ownership): Promise<RunningServer> {
  const secrets = new Secrets(config.secrets);
  const log = config.logFormat === "json" ? new (await import("./monitoring/json-log.ts")).JsonLog(secrets) : undefined;
  const parts = await makeParts(config, secrets, () => port);
  const classes = {
    IncomingMessage: class extends IncomingMessage {},
    ServerResponse: class extends ServerResponse {},
  };
  const options = { requestTimeout: LONGEST_REQUEST_MS, shouldUpgradeCallback: isUpgraded, ...classes };
  const server = createServer(options);
  log?.follow(parts, server);
  const app = createApp(parts, config, build, server);
  // Express would change the prototype of each request and response, which slows every later use of them.
  app.request = Object.setPrototypeOf(classes.IncomingMessage.prototype, app.request);
  app.response = Object.setPrototypeOf(classes.ServerResponse.prototype, app.response);
  server.on("request", app);
  const url = await listen(server, config);
  const { port } = server.address() as AddressInfo;
  ownership.publish(url);

  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => {
    if (!closed) log?.write("info", "server stopping");
    closed ??= parts
      .close()
      .then(() => hangUp(server))
      .finally(() => ownership.release());
    return closed;
  };
  return {
    url,
    workspace: parts.machine.defaultFolder,
    backend: parts.backend,
    defaultModel: () => parts.models.defaultModel(),
    resumeExperiments: parts.resumeExperiments,
    close,
    closeWhenIdle: () => parts.runs.closeWhenIdle().then(close),
  };
}

/** Undefined if another server owns the home. */
export async function startServer(config: Config, build: Build): Promise<RunningServer | undefined> {
  if (!config.token && !isLoopback(config.host)) {
    throw new CoppiceError(
      "invalid_request",
      `COPPICE_HOST=${config.host} lets other machines in, so a token is needed. Set COPPICE_TOKEN to a long random text, such as \`openssl rand -hex 24\` prints.`,
    );
  }
  const ownership = await tryToOwn(config.home);
  if (!ownership) return undefined;
  return serve(config, build, ownership).catch((error: unknown) => {
    ownership.release();
    throw error;
  });
}
