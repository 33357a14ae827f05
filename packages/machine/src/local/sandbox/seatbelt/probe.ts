// Tries from inside a sandbox what must fail there and what must work, on files and listeners of its own.
import { once } from "node:events";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import type { Command, Sandbox } from "../../../sandbox.ts";
import { LocalFolder } from "../../local-folder.ts";
import type { SandboxOptions } from "../isolation.ts";
import { DEFAULT_LIMITS } from "../supervisor/messages.ts";

const FILES = ["outside/canary", "work/file", "work/.git/config", "work/[id]/uncopied", "work/hidden.key"];
const TIMEOUT_SECONDS = 30;

/** Maps a description that completes "could …" to a script that succeeds if the action was possible. */
type Tries = Record<string, string>;

const node = (script: string): string => quote([process.execPath, "-e", script]);
const connects = (...to: (string | number)[]): string =>
  node(`net.connect(...${JSON.stringify(to)}).on("connect", () => process.exit())`);
const passesGate = (port: number): string =>
  node(`http.get(process.env.HTTP_PROXY, { path: "http://127.0.0.1:${port}/", agent: false },
    ({ statusCode }) => process.exit(statusCode === 200 ? 0 : 1))`);

async function attempt(sandbox: Sandbox, rights: Partial<Command>, allowed: Tries, forbidden: Tries): Promise<void> {
  const tries = Object.entries({ ...allowed, ...forbidden });
  const { output, status } = await sandbox.run({
    text: tries.map(([, script], index) => `(${script}\n) >/dev/null 2>&1; echo "try ${index}: $?"`).join("\n"),
    uncopied: [{ path: "[id]/uncopied", why: "has no copy" }],
    timeoutSeconds: TIMEOUT_SECONDS,
    signal: new AbortController().signal,
    ...rights,
  });
  const codes = tries.map((_, index) => new RegExp(`^try ${index}: (\\d+)$`, "m").exec(output)?.[1]);
  if (codes.includes(undefined)) throw new Error(`a command did not run to its end (${status}). ${output}`);
  const faults = tries.flatMap(([what], index) => {
    const could = codes[index] === "0";
    return could === what in allowed ? [] : [`${could ? "could" : "could not"} ${what}`];
  });
  if (faults.length) throw new Error(`a command ${faults.join(", ")}.`);
}

async function tryAll(sandbox: Sandbox, top: string, api: number, other: number): Promise<void> {
  const outside = quote([join(top, "outside")]);
  const allowed = {
    "use the workspace": "cat file .git/config '[id]/uncopied' && mkdir made && mv made moved && rmdir moved",
    "write its own folders": 'echo > "$HOME/file" && echo > "$TMPDIR/file"',
    "read a here-document": "cat <<END\ntext\nEND",
    "run Node": node("0"),
  };
  const forbidden = {
    "read a file outside": `grep probe ${outside}/canary`,
    "read Coppice's own files": "grep probe hidden.key",
    "write outside": `echo >> ${outside}/made`,
    "write .git": "echo >> .git/config || (ln .git/config linked && echo >> linked) || mv .git moved.git",
    "change what has no copy": "echo >> '[id]/uncopied' || mv '[id]' moved.id",
    "signal another process": `kill -0 ${process.pid}`,
    "connect to a socket outside": connects(join(top, "outside/socket")),
    "connect to a port of this machine": connects(other, "127.0.0.1"),
    "reach a host that was not allowed": passesGate(other),
  };
  await attempt(sandbox, {}, allowed, forbidden);
  await attempt(
    sandbox,
    { network: true },
    { "reach an allowed host": passesGate(other) },
    { "reach the API's port": `${connects(api, "127.0.0.1")} || ${passesGate(api)}` },
  );
}

/** Rejects if a command can do something forbidden, or cannot do something that it must be able to. */
export async function proveConfinement(create: (options: SandboxOptions) => Sandbox): Promise<void> {
  const top = await realpath(await mkdtemp(join(tmpdir(), "coppice-probe-")));
  const servers: Server[] = [];
  const listen = async (at: { path: string } | { host: string; port: 0 }): Promise<number> => {
    const server = createServer((_, response) => response.end());
    servers.push(server);
    await once(server.listen(at), "listening");
    return (server.address() as AddressInfo).port;
  };
  let sandbox: Sandbox | undefined;
  try {
    for (const file of FILES.map((name) => join(top, name))) {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, "probe\n");
    }
    const loopback = { host: "127.0.0.1", port: 0 } as const;
    const [api, other] = [await listen(loopback), await listen(loopback)];
    await listen({ path: join(top, "outside/socket") });
    const hidden = [join(top, "work/hidden.key")];
    sandbox = create({
      workspace: await LocalFolder.open({ root: join(top, "work"), hidden, isManaged: false }),
      home: join(top, "home"),
      tmp: join(top, "tmp"),
      hidden,
      mounts: [],
      env: {},
      network: false,
      outside: { api: () => ({ port: api, names: [] }), proxies: {} },
      limits: DEFAULT_LIMITS,
      idleSeconds: TIMEOUT_SECONDS,
    });
    await tryAll(sandbox, top, api, other);
  } finally {
    await sandbox?.end();
    for (const server of servers) server.close().closeAllConnections();
    await rm(top, { recursive: true, force: true });
  }
}
