import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Folder, programPath, type ServerFolder } from "@coppice/machine";
import { CoppiceError } from "@coppice/protocol";
import pLimit from "p-limit";
import { namesIn } from "./file-names.ts";
import { type DatabaseJob, type JobContext, type QueryJob, Reply } from "./jobs.ts";

const GIB = 1024 ** 3;
/** How long a stopped process has to end its query on a database server. */
const GRACE_MS = 3000;

interface Limits {
  seconds: number;
  /** For the whole process. DuckDB is told half, since it does not count all that it takes. */
  memoryBytes: number;
  /** For each file that the process writes. */
  fileBytes: number;
}

export const LIMITS: Limits = { seconds: 60, memoryBytes: 2 * GIB, fileBytes: 2 * GIB };

interface JobRequest {
  job: (QueryJob & { database?: undefined }) | DatabaseJob;
  /** Neither this nor `tableCache` is needed for a database server. */
  workspace?: Folder;
  tableCache?: string;
  signal: AbortSignal;
  limits?: Limits;
}

/** Each process may take its whole memory limit, so only a few run at once. */
const inTurn = pLimit(4);

function start(program: string, cwd: string, { memoryBytes, fileBytes, seconds }: Limits): ChildProcess {
  const node = [process.execPath, `--max-old-space-size=${Math.floor(memoryBytes / 2 ** 21)}`, programPath(program)];
  // The limit on processor time ends a process that is too busy to notice that the server has gone.
  const ulimits = `ulimit -c 0; ulimit -t ${Math.ceil(seconds) * 5 + 10}; ulimit -d ${memoryBytes / 1024}; ulimit -f ${fileBytes / 512}; exec "$@"`;
  const [command = "", ...args] = process.platform === "win32" ? node : ["/bin/sh", "-c", ulimits, "sh", ...node];
  const { NODE_EXTRA_CA_CERTS } = process.env;
  return spawn(command, args, { cwd, env: { NODE_EXTRA_CA_CERTS }, stdio: ["ignore", "ignore", "pipe", "ipc"] });
}

async function ask({ job, signal, limits = LIMITS }: JobRequest, context: JobContext): Promise<unknown> {
  signal.throwIfAborted();
  // A driver looks for settings, such as .pgpass, where it runs.
  const child = job.database ? start("database", context.scratch, limits) : start("query", context.root, limits);
  const kill = (): boolean => child.kill("SIGKILL");
  const stop = (): void => {
    child.kill("SIGTERM");
    setTimeout(kill, GRACE_MS).unref();
  };
  const deadline = AbortSignal.timeout(limits.seconds * 1000);
  let reply: unknown;
  let stderr = "";
  child.stderr?.on("data", (chunk) => {
    stderr = `${stderr}${chunk}`.slice(0, 2000);
  });
  child.once("message", (message) => {
    reply = message;
    kill();
  });
  for (const each of [signal, deadline]) each.addEventListener("abort", stop);
  // If it cannot be told its job, it has died, which is reported below.
  child.send({ job, context }, () => undefined);
  const [exitCode] = await once(child, "close").finally(() => signal.removeEventListener("abort", stop));

  signal.throwIfAborted();
  if (reply !== undefined && !deadline.aborted) {
    const answer = Reply.parse(reply);
    if ("code" in answer) throw new CoppiceError(answer.code, answer.message);
    return answer.result;
  }
  if (exitCode !== null && !deadline.aborted)
    throw new CoppiceError("internal", `The query failed unexpectedly: ${stderr}`);
  const cause = deadline.aborted
    ? `was stopped at the time limit of ${limits.seconds} s`
    : `ended abruptly, most likely at the memory limit of ${limits.memoryBytes / 2 ** 20} MiB`;
  throw new CoppiceError(
    "too_large",
    `The query ${cause}. Filter or aggregate earlier, or read ${job.database ? "less" : "fewer or smaller files"}.`,
  );
}

/** Resolves, once a process may start, to the function that gives the turn back. */
function takeTurn(signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason);
    signal.addEventListener("abort", leave, { once: true });
    void inTurn(async () => {
      signal.removeEventListener("abort", leave);
      if (!signal.aborted) await new Promise<void>((giveBack) => resolve(giveBack));
    });
  });
}

/** Does a job in a process of its own, within limits. The files that it wrote last until `use` is done. */
export async function runJob<Result>(
  request: JobRequest,
  use: (result: unknown) => Result | Promise<Result>,
): Promise<Result> {
  const { job, workspace, tableCache: cache = "", signal, limits = LIMITS } = request;
  const askIn = async (folder: ServerFolder): Promise<unknown> => {
    // Take the turn only now, or fetching files from a slow machine would hold up everyone's queries.
    const giveBack = await takeTurn(signal);
    const context = { scratch, cache, memoryBytes: limits.memoryBytes, seconds: limits.seconds };
    return ask(request, { ...folder, ...context }).finally(giveBack);
  };
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "coppice-table-")));
  const needsFiles = workspace && !(job.database && "url" in job.database);
  const answer = needsFiles
    ? workspace.withServerFolder(askIn, { names: namesIn(job), signal })
    : askIn({ root: scratch, hidden: [] });
  return answer.then(use).finally(() => rm(scratch, { recursive: true, force: true }));
}
