import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@coppice/client";
import { ModelServer } from "./model-server.ts";

export const TEST_KEY = "sk-test-5f1c0a9e7b3d42c6";
export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));

type Environment = Record<string, string | undefined>;
export type Files = Record<string, string | Uint8Array>;

export interface ProductOptions {
  /** Sets no provider, so the model `demo` answers. */
  demo?: boolean;
  env?: Environment;
  /** New sessions work in a folder that holds these. */
  files?: Files;
  /** Files for the home. */
  home?: Files;
  /** Default: the checkout's build. */
  binary?: string;
}

export interface Command {
  process: ChildProcessWithoutNullStreams;
  stdout: string;
  stderr: string;
  exitCode: Promise<number | null>;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The built `coppice` command with a scratch home and a scripted model server of its own. */
export class Product {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "coppice-test-")));
  readonly home = join(this.scratch, "home");
  readonly folder = join(this.scratch, "folder");
  readonly env: Environment;
  url = "";
  server?: Command;
  readonly #binary: string;
  readonly #commands: Command[] = [];

  private constructor(
    readonly model: ModelServer,
    options: ProductOptions,
  ) {
    for (const folder of [this.home, this.folder]) mkdirSync(folder);
    writeFiles(this.home, options.home ?? {});
    writeFiles(this.folder, options.files ?? {});
    this.#binary = options.binary ?? join(REPOSITORY, "dist/cli.js");
    this.env = {
      PATH: process.env.PATH,
      HOME: this.scratch,
      COPPICE_HOME: this.home,
      PORT: "0",
      ...(!options.demo && { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: TEST_KEY, MODEL_NAME: "scripted" }),
      ...(options.files && { COPPICE_WORKSPACE: this.folder }),
      ...options.env,
    };
  }

  /** Sets everything up, but starts no server. */
  static async prepare(options: ProductOptions = {}): Promise<Product> {
    return new Product(await ModelServer.start(), options);
  }

  static async start(options: ProductOptions = {}): Promise<Product> {
    const product = await Product.prepare(options);
    await product.serve();
    return product;
  }

  get client(): Client {
    return new Client({ url: this.url, token: this.env.COPPICE_TOKEN });
  }

  logPath(sessionId: string): string {
    return join(this.home, "sessions", `${sessionId}.jsonl`);
  }

  spawn(args: string[], env: Environment = {}): Command {
    const child = spawn(process.execPath, [this.#binary, ...args], { cwd: this.folder, env: { ...this.env, ...env } });
    const exitCode = new Promise<number | null>((resolve) => child.on("close", resolve));
    const command: Command = { process: child, stdout: "", stderr: "", exitCode };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        command[stream] += text;
      });
    }
    this.#commands.push(command);
    return command;
  }

  /** Runs a command to its end. */
  async run(args: string[], env?: Environment): Promise<{ code: number | null; stdout: string; stderr: string }> {
    const command = this.spawn(args, env);
    command.process.stdin.end();
    const code = await command.exitCode;
    return { code, stdout: command.stdout, stderr: command.stderr };
  }

  /** Starts the server: the first time on a free port, later on the same one. */
  async serve(): Promise<void> {
    const server = this.spawn(["serve"], this.url ? { PORT: new URL(this.url).port } : {});
    this.server = server;
    const printedUrl = (): string | undefined => server.stdout.match(/(?<=is at )http:\/\/\S+(?=\s)/)?.[0];
    while (!printedUrl()) {
      const hasExited = await Promise.race([
        once(server.process.stdout, "data").then(() => false),
        server.exitCode.then(() => true),
      ]);
      if (hasExited) throw new Error(`The server exited: ${server.stderr}`);
    }
    this.url = printedUrl() ?? "";
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null | undefined> {
    this.server?.process.kill(signal);
    return this.server?.exitCode;
  }

  async restart(): Promise<void> {
    await this.kill();
    await this.serve();
  }

  async dispose(): Promise<void> {
    for (const command of this.#commands) command.process.kill("SIGKILL");
    await Promise.all(this.#commands.map((command) => command.exitCode));
    this.model.close();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
