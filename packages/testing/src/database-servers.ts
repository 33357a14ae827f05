// Real database servers, each in a scratch folder and on a free port of the loopback address.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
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

/** Resolves, once `ask` gets an answer, to the function that stops the server and removes its folder. */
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
  return async (): Promise<void> => {
    process.off("exit", quit);
    quit();
    await exited;
    rmSync(place.cwd, { recursive: true, force: true, maxRetries: 3 });
  };
}

/** Every account needs its password. */
export async function startPostgres(): Promise<DatabaseServer> {
  const program = (name: string): string => join(postgresFolder() ?? "", name);
  const place = makePlace("postgres");
  writeFileSync(join(place.cwd, "password"), PASSWORD);
  const setUp = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-sync";
  await run(program("initdb"), setUp.split(" "), place);

  const port = await freePort();
  const urlOf = (user: string, password: string): string =>
    `postgres://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
  const url = urlOf("postgres", PASSWORD);
  const sql = async (text: string): Promise<string> =>
    (await run(program("psql"), ["-XqAt", "-F", "\t", "-c", text, url], place)).stdout.trim();
  const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", "-c", "fsync=off"];
  return { url, urlOf, sql, stop: await serve(program("postgres"), args, place, () => sql("select 1")) };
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
  return { url: urlOf("admin", PASSWORD), urlOf, sql, stop };
}
