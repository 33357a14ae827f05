// Real database servers, each in a scratch folder and on a free port of the loopback address.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "./free-port.ts";
import { type RunningTest, skipForLackOf } from "./skipping.ts";

export interface DatabaseServer {
  /** Of the administrator's account. */
  url: string;
  /** Of another account, in the same database. */
  urlOf(user: string, password: string): string;
  /** Runs statements as the administrator. Gives a line for each row, with tabs between the values. */
  sql(text: string): Promise<string>;
  stop(): Promise<void>;
}

export interface PostgresServer extends DatabaseServer {
  /** Makes an empty database, in far less time than a server takes. `options` are those of CREATE DATABASE. */
  newDatabase(options?: string): Promise<Pick<DatabaseServer, "url" | "sql">>;
  /** Ends the server as a crash would, and keeps its data. */
  crash(): Promise<void>;
  /** Ends it cleanly, as its administrator would. */
  shutDown(): Promise<void>;
  /** Starts it again on the same port, after `crash` or `shutDown`. */
  startAgain(): Promise<void>;
}

const PASSWORD = "administrator-7c41e0b9";
const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const run = promisify(execFile);

function find(program: string, ...otherFolders: string[]): string | undefined {
  const folders = [...otherFolders, ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

function postgresFolder(): string | undefined {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => +b - +a) : [];
  const initdb = find("initdb", ...versions.map((version) => join(DEBIAN_POSTGRES, version, "bin")));
  return initdb && dirname(initdb);
}

function mariadbProgram(): string | undefined {
  return find("mariadb") && find("mariadbd", "/usr/sbin");
}

export function requirePostgres(test: RunningTest): void {
  if (!postgresFolder()) skipForLackOf("PostgreSQL", test);
}

export function requireMariadb(test: RunningTest): void {
  if (!mariadbProgram()) skipForLackOf("MariaDB", test);
}

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
  uid?: number;
  gid?: number;
}

/** Neither server runs as root, so root's tests run them as `nobody`. */
function makePlace(name: string): Place {
  const cwd = mkdtempSync(join(tmpdir(), `coppice-${name}-`));
  const place = { cwd, env: { PATH: process.env.PATH, HOME: cwd, LC_ALL: "C" } };
  if (process.getuid?.() !== 0) return place;
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  const [uid, gid] = [idOf("-u"), idOf("-g")];
  chownSync(cwd, uid, gid);
  return { ...place, uid, gid };
}

/** Resolves, once `ask` gets an answer, to the function that stops the server. */
async function serve(command: string, args: string[], place: Place, ask: () => Promise<unknown>) {
  const child = spawn(command, args, { ...place, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = `${log}${chunk}`.slice(-4000);
  });
  const quit = (): boolean => child.kill("SIGQUIT");
  process.once("exit", quit);
  while (!(await ask().catch(() => false))) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${command} exited: ${log}`);
    await setTimeout(50);
  }
  return async (signal: NodeJS.Signals = "SIGQUIT"): Promise<void> => {
    process.off("exit", quit);
    child.kill(signal);
    await exited;
  };
}

function remove({ cwd }: Place): void {
  rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
}

/** Every account needs its password. Only with `syncs` does a commit wait for the disk. */
export async function startPostgres({ syncs = false } = {}): Promise<PostgresServer> {
  const program = (name: string): string => join(postgresFolder() ?? "", name);
  const place = makePlace("postgres");
  writeFileSync(join(place.cwd, "password"), PASSWORD);
  const setUp = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-sync";
  await run(program("initdb"), setUp.split(" "), place);

  const port = await freePort();
  const urlOf = (user: string, password: string): string =>
    `postgres://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
  const databaseOf = (name: string): Pick<DatabaseServer, "url" | "sql"> => {
    const url = urlOf("postgres", PASSWORD).replace(/postgres$/, name);
    const psql = ["-XqAt", "-F", "\t", url, "-c"];
    return { url, sql: async (text) => (await run(program("psql"), [...psql, text], place)).stdout.trim() };
  };
  const { url, sql } = databaseOf("postgres");
  const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", "-c", `fsync=${syncs}`];
  const start = (): ReturnType<typeof serve> => serve(program("postgres"), args, place, () => sql("select 1"));
  let quit = await start();
  let count = 0;
  return {
    ...{ url, urlOf, sql },
    async newDatabase(options = "") {
      const name = `test_${++count}`;
      await sql(`create database ${name} ${options}`);
      return databaseOf(name);
    },
    crash: () => quit(),
    shutDown: () => quit("SIGINT"),
    async startAgain() {
      quit = await start();
    },
    stop: () => quit().then(() => remove(place)),
  };
}

/** One server for a file of tests, started by the first that asks for it. Without PostgreSQL, that test is skipped. */
export function sharePostgres(
  afterAll: (stop: () => Promise<void>) => void,
): (test: RunningTest) => Promise<PostgresServer> {
  let server: Promise<PostgresServer> | undefined;
  afterAll(async () => (await server)?.stop());
  return (test) => {
    requirePostgres(test);
    server ??= startPostgres();
    return server;
  };
}

/** Its database is `main`. */
export async function startMariadb(): Promise<DatabaseServer> {
  const place = makePlace("mariadb");
  const at = (name: string): string => join(place.cwd, name);
  const common = ["--no-defaults", `--datadir=${at("data")}`, "--innodb-log-file-size=8M", "--skip-name-resolve"];
  await run("mariadb-install-db", [...common, "--skip-test-db"], place);
  const setUp = `create database main character set utf8mb4;
    create user admin identified by '${PASSWORD}';
    grant all on *.* to admin with grant option;`;
  writeFileSync(at("set-up.sql"), setUp);

  const port = await freePort();
  const urlOf = (user: string, password: string): string =>
    `mysql://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}/main`;
  const client = `--no-defaults --default-character-set=utf8mb4 -NB -h 127.0.0.1 -P ${port} -u admin -p${PASSWORD} main`;
  const sql = async (text: string): Promise<string> =>
    (await run("mariadb", [...client.split(" "), "-e", text], place)).stdout.trim();
  const own = [
    "--bind-address=127.0.0.1",
    `--port=${port}`,
    `--socket=${at("socket")}`,
    `--init-file=${at("set-up.sql")}`,
  ];
  const stop = await serve(mariadbProgram() ?? "mariadbd", [...common, ...own], place, () => sql("select 1"));
  return { url: urlOf("admin", PASSWORD), urlOf, sql, stop: () => stop().then(() => remove(place)) };
}

export interface S3Server {
  /** An empty bucket, with its credentials. */
  bucket: { url: string; region: string; accessKeyId: string; secretAccessKey: string };
  /** Where its objects lie, each as a file. */
  folder: string;
  crash(): Promise<void>;
  startAgain(): Promise<void>;
  stop(): Promise<void>;
}

/** It is `rclone serve s3`, which checks signatures. Without that, the test is skipped, also under CI: Debian 12 has none. */
export async function startS3(test: RunningTest): Promise<S3Server> {
  const { stdout = "" } = await run("rclone", ["serve", "s3", "--help"]).catch(() => ({ stdout: "" }));
  if (!stdout.includes("--auth-key")) skipForLackOf("rclone 1.65 or newer", test, { evenInCi: true });
  const place = { ...makePlace("s3"), uid: undefined, gid: undefined };
  const folder = join(place.cwd, "data", "bucket");
  mkdirSync(folder, { recursive: true });
  const [address, accessKeyId] = [`127.0.0.1:${await freePort()}`, "test-access-key"];
  const args = ["serve", "s3", "data", "--addr", address, "--auth-key", `${accessKeyId},${PASSWORD}`];
  const start = (): Promise<() => Promise<void>> => serve("rclone", args, place, () => fetch(`http://${address}`));
  let quit = await start();
  return {
    bucket: { url: `http://${address}/bucket`, region: "us-east-1", accessKeyId, secretAccessKey: PASSWORD },
    folder,
    crash: () => quit(),
    async startAgain() {
      quit = await start();
    },
    stop: () => quit().then(() => remove(place)),
  };
}
