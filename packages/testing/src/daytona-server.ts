// Stands in for Daytona's API and proxy, as its SDK, its specs and its last open source have them. Commands really run,
// on this machine, each sandbox with a home of its own.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import type { DaytonaSettings } from "@coppice/protocol";

export const DAYTONA_KEY = "dtn_3b9f0c27e81d4a65b0c4";
const DEFAULT_SNAPSHOT = "daytonaio/sandbox";

interface NewSandbox {
  name: string;
  labels: Record<string, string>;
  snapshot?: string;
  public?: boolean;
  autoStopInterval?: number;
  autoDeleteInterval?: number;
}

export interface DaytonaSandbox extends NewSandbox {
  id: string;
  state: string;
  desiredState: string;
  recoverable?: boolean;
  /** For previews. Each start changes it. */
  token: string;
  home: string;
}

function refuse(statusCode: number, message: string): never {
  throw Object.assign(new Error(message), { statusCode });
}

/** Those that a sandbox's commands started, which have its id in their environment, and all below them. */
function processesOf({ id }: DaytonaSandbox): number[] {
  const all = readdirSync("/proc").flatMap((pid) => {
    try {
      const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
      const isMarked = readFileSync(`/proc/${pid}/environ`, "utf8").includes(`DAYTONA_SANDBOX_ID=${id}`);
      return Number(pid) ? [{ pid: Number(pid), parent, isMarked }] : [];
    } catch {
      return [];
    }
  });
  const found = new Set(all.filter(({ isMarked }) => isMarked).map(({ pid }) => pid));
  for (const each of found) for (const { pid, parent } of all) if (parent === each) found.add(pid);
  return [...found];
}

export class DaytonaServer {
  /** Those that have not been deleted. */
  sandboxes: DaytonaSandbox[] = [];
  /** By name, the PATH that commands get. */
  readonly snapshots: Record<string, string | undefined> = { [DEFAULT_SNAPSHOT]: process.env.PATH };
  /** Each request that was let in, as its method and path, and its body. */
  readonly requests: { call: string; body: string }[] = [];
  /** How many may run at once. */
  quota = Infinity;
  /** How long a start or a stop takes. */
  changeMs = 50;
  isAway = false;
  /** Runs once a request has had its effect. The answer waits for it. */
  beforeAnswer?: (call: string) => unknown;
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "coppice-daytona-")));
  readonly #server = createServer(async (request, response) => {
    const [status, answer] = await this.#answer(request).then(
      (body) => [200, body ?? {}] as const,
      ({ statusCode = 500, message }) => [statusCode, { statusCode, message }] as const,
    );
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  }).on("upgrade", (request, socket) => this.#forward(request, socket));

  static async start(): Promise<DaytonaServer> {
    const daytona = new DaytonaServer();
    await once(daytona.#server.listen(0, "127.0.0.1"), "listening");
    return daytona;
  }

  /** An entry for `machines`. */
  get settings(): DaytonaSettings & { apiUrl: string } {
    return { type: "daytona", apiUrl: `${this.#url}/api` };
  }

  add(given: NewSandbox): DaytonaSandbox {
    const { name, snapshot = DEFAULT_SNAPSHOT } = given;
    if (!(snapshot in this.snapshots)) refuse(400, `Snapshot ${snapshot} not found`);
    if (this.sandboxes.some((each) => each.name === name)) refuse(409, `Sandbox with name ${name} already exists`);
    const id = randomUUID();
    const sandbox = { ...given, snapshot, id, state: "", desiredState: "", token: "", home: join(this.#folder, id) };
    this.#start(sandbox, "creating");
    mkdirSync(sandbox.home);
    this.sandboxes.push(sandbox);
    return sandbox;
  }

  delete(sandbox: DaytonaSandbox): void {
    this.sandboxes = this.sandboxes.filter((each) => each !== sandbox);
    this.#change(sandbox, "destroying", "destroyed");
    rmSync(sandbox.home, { recursive: true, force: true, maxRetries: 5 });
  }

  async close(): Promise<void> {
    for (const sandbox of this.sandboxes) this.delete(sandbox);
    this.#server.close().closeAllConnections();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  get #url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async #answer(request: IncomingMessage): Promise<object | undefined> {
    const [call, body] = [`${request.method} ${request.url?.split("?")[0]}`, await text(request)];
    if (this.isAway) refuse(503, "Service Unavailable");
    if (request.headers.authorization !== `Bearer ${DAYTONA_KEY}`) refuse(401, "Invalid credentials");
    this.requests.push({ call, body });
    const answer = await this.#perform(call, body);
    await this.beforeAnswer?.(call);
    return answer;
  }

  async #perform(call: string, body: string): Promise<object | undefined> {
    const view = ({ token: _, home: __, ...shown }: DaytonaSandbox): object => ({
      ...shown,
      toolboxProxyUrl: `${this.#url}/toolbox`,
    });
    if (call === "POST /api/sandbox") return view(this.add(JSON.parse(body)));
    const [, method, wanted, rest] =
      /^(\w+) \/(?:api\/sandbox|toolbox)\/([^/]+)(.*)$/.exec(call) ?? refuse(404, `Cannot ${call}`);
    const sandbox =
      this.sandboxes.find(({ id, name }) => id === wanted || name === wanted) ??
      refuse(404, `Sandbox with ID or name ${wanted} not found`);
    const action = `${method} ${rest}`.trim();
    const port = /^GET \/ports\/(\d+)\/preview-url$/.exec(action)?.[1];
    if (port) return { sandboxId: sandbox.id, url: `${this.#url}/${port}-${sandbox.id}`, token: sandbox.token };
    if (action === "GET") return view(sandbox);
    if (action === "POST /last-activity") return undefined;
    if (action === "POST /process/execute") return this.#execute(sandbox, JSON.parse(body).command);
    if (sandbox.state.endsWith("ing")) refuse(409, "Sandbox state change in progress");
    if (action === "DELETE") this.delete(sandbox);
    else if (sandbox.state === "error") refuse(400, "Sandbox is in an errored state");
    else if (action === "POST /start") sandbox.state === "started" || this.#start(sandbox, "starting");
    else if (action !== "POST /stop") refuse(404, `Cannot ${call}`);
    else if (sandbox.state !== "started") refuse(400, "Sandbox is not in a stoppable state");
    else if (sandbox.autoDeleteInterval === 0) this.delete(sandbox);
    else this.#change(sandbox, "stopping", "stopped");
    return view(sandbox);
  }

  #start(sandbox: DaytonaSandbox, state: string): void {
    if (this.sandboxes.filter(({ desiredState }) => desiredState === "started").length >= this.quota)
      refuse(400, `Total CPU limit exceeded. Maximum allowed: ${this.quota}.`);
    sandbox.token = randomUUID();
    this.#change(sandbox, state, "started");
  }

  #change(sandbox: DaytonaSandbox, state: string, desiredState: string): void {
    Object.assign(sandbox, { state, desiredState });
    setTimeout(() => Object.assign(sandbox, { state: sandbox.desiredState }), this.changeMs).unref();
    for (const pid of desiredState === "started" ? [] : processesOf(sandbox)) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // The process has already ended with its parent.
      }
    }
  }

  /** The answer is text, and comes only when nothing holds the command's output open any more. */
  async #execute({ id, state, home, snapshot = "" }: DaytonaSandbox, command: string): Promise<object> {
    if (state !== "started") refuse(400, "failed to resolve container IP. Is the Sandbox started?");
    const env = { HOME: home, PATH: this.snapshots[snapshot], DAYTONA_SANDBOX_ID: id };
    const shell = spawn("/bin/sh", { cwd: home, env, detached: true });
    shell.stdin.on("error", () => undefined).end(command);
    const [stdout, stderr, [exitCode]] = await Promise.all([
      text(shell.stdout),
      text(shell.stderr),
      once(shell, "close"),
    ]);
    return { exitCode: exitCode ?? -1, result: stdout + stderr };
  }

  #forward({ url = "", headers }: IncomingMessage, client: Duplex): void {
    const [, port, id] = /^\/(\d+)-([\w-]+)$/.exec(url) ?? [];
    const { "x-daytona-preview-token": token, ...passed } = headers;
    const sandbox = this.sandboxes.find((each) => each.id === id && each.state === "started");
    client.on("error", () => undefined);
    if (!sandbox || sandbox.token !== token) return void client.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
    const inner = connect({ port: Number(port), host: "127.0.0.1", noDelay: true }).on("error", () => undefined);
    const lines = Object.entries(passed).map(([name, value]) => `${name}: ${value}\r\n`);
    inner.write(`GET / HTTP/1.1\r\n${lines.join("")}\r\n`);
    client.pipe(inner).pipe(client);
    client.once("close", () => inner.destroy());
    inner.once("close", () => client.end());
  }
}
