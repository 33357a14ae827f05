// What a link can do to a machine: refuse, drop, fall silent, and come back.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { requireSshServer, type SshServer, startSshServer } from "@coppice/testing";
import { afterEach, beforeEach, expect, test } from "vitest";
import { launchOverSsh, type RemoteMachineOptions } from "../src/remote/index.ts";
import { startRemote } from "./remote-support.ts";
import { scratch } from "./scratch.ts";

const signal = new AbortController().signal;
const owner = { id: "one" };
let ssh: SshServer;
beforeEach(async (context) => {
  requireSshServer(context);
  ssh = await startSshServer();
});
afterEach(() => ssh?.stop());

const start = (settings = {}, more: Partial<RemoteMachineOptions> = {}) =>
  startRemote(
    {},
    { launch: async (args) => launchOverSsh({ ...ssh.settings, ...settings }, args, process.env), ...more },
  );

const isRunning = (pattern: string) =>
  execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).split("\n").includes(pattern);

test.each(["cut", "silent"] as const)(
  "a link that is %s in mid-command gives an unknown outcome, leaves no process, and mends itself",
  async (how) => {
    const { machine } = start();
    const sandbox = await (await machine.open(owner)).sandbox();
    const seconds = 7000 + Math.floor(Math.random() * 1000);
    const { command: server } = await sandbox.start({ text: `echo up; exec sleep ${seconds}.1`, signal });
    const text = `echo once >> log; setsid sleep ${seconds}.2 & echo up; wait`;
    const result = await sandbox.run({ text, timeoutSeconds: 600, signal, onOutput: () => ssh.setNetwork(how) });
    expect(result).toMatchObject({
      status: "lost",
      output: "up\n",
      notes: [expect.stringMatching(/faraway.*unknown/)],
    });
    await expect.poll(() => [server.result?.status, machine.statusOf().state]).toEqual(["lost", "unreachable"]);
    await expect.poll(() => [".1", ".2"].some((end) => isRunning(`sleep ${seconds}${end}`))).toBe(false);

    ssh.setNetwork("cut");
    ssh.setNetwork("up");
    await expect.poll(() => machine.statusOf().state).toBe("ready");
    expect((await sandbox.run({ text: "cat log", timeoutSeconds: 50, signal })).output).toBe("once\n");
  },
  90_000,
);

test("a transfer that is cut leaves the old file and no draft, and a workspace that is lost meanwhile comes back", async () => {
  let state: string | undefined;
  const { machine } = start({}, { lastFiles: async () => ({ state, uploads: [] }) });
  const workspace = await machine.open(owner);
  const file = await workspace.resolve("a", "write");
  await file.write(Buffer.from("old"), signal);
  const snapshots = workspace.snapshots();
  ({ state } = await snapshots.take());
  async function* bytes() {
    yield Buffer.alloc(1 << 20);
    await expect.poll(() => readdirSync(workspace.root)).toHaveLength(2);
    ssh.setNetwork("cut");
    for (;;) yield Buffer.alloc(1 << 20);
  }
  await expect(file.write(bytes(), signal)).rejects.toThrow(/faraway.*unknown/);
  await expect.poll(() => readdirSync(workspace.root)).toEqual(["a"]);
  expect(readFileSync(join(workspace.root, "a"), "utf8")).toBe("old");
  expect((await snapshots.take()).problem).toContain('"faraway" cannot be reached');

  rmSync(join(workspace.root, "../../.."), { recursive: true, maxRetries: 5 });
  ssh.setNetwork("up");
  await expect.poll(() => machine.statusOf().state).toBe("ready");
  const result = await (await workspace.sandbox()).run({ text: "cat a", timeoutSeconds: 50, signal });
  expect(result).toMatchObject({ output: "old", notes: [expect.stringContaining("lost this workspace")] });
  snapshots.close();
});

test("after a drop a copy is made again from its last checkpoint, and a silent link holds up neither a look nor a cancel", async () => {
  const { machine } = start();
  await machine.open(owner);
  const copy = await machine.copy(owner, { leftOut: [] });
  const say = async (text: string) => (await copy.sandbox()).run({ text, timeoutSeconds: 50, signal });
  const snapshots = copy.snapshots();
  await say("echo kept > a");
  const { state } = await snapshots.take();

  const cancel = new AbortController();
  const onOutput = () => {
    ssh.setNetwork("silent");
    cancel.abort();
  };
  const running = (await copy.sandbox()).run({
    text: "echo; sleep 99",
    timeoutSeconds: 99,
    signal: cancel.signal,
    onOutput,
  });
  await once(cancel.signal, "abort");
  expect([await machine.find(owner), await machine.removeCopies({ id: "two" })]).toEqual([undefined, undefined]);
  expect((await running).status).toBe("lost");
  expect([(await snapshots.take()).problem, machine.statusOf().state]).toEqual([
    'The machine "faraway" does not answer.',
    "ready",
  ]);
  ssh.setNetwork("cut");
  await expect.poll(() => [machine.statusOf().state, existsSync(copy.root)]).toEqual(["unreachable", false]);
  ssh.setNetwork("up");
  await expect.poll(() => machine.statusOf().state).toBe("ready");
  expect(await say("cat a")).toMatchObject({ output: "kept\n", notes: [expect.stringContaining("made again")] });
  expect([(await snapshots.take()).state, !!(await machine.find(owner))]).toEqual([state, true]);
  snapshots.close();
  await copy.remove();
  expect(readdirSync(join(copy.root, ".."))).toEqual([]);
}, 90_000);

test("a deleted session and unused programs leave nothing there, and a tracker follows a machine that is set up anew", async () => {
  const { machine, root } = start();
  const at = (path: string) => join(root, "coppice-remote", path);
  for (const name of ["old", "recent"]) mkdirSync(at(`programs/${name}`), { recursive: true });
  utimesSync(at("programs/old"), 0, 0);
  const workspace = await machine.open(owner);
  expect([existsSync(at("programs/old")), existsSync(at("programs/recent"))]).toEqual([false, true]);

  const tracker = workspace.track(/\.env$/, 100);
  await machine.close();
  writeFileSync(join(workspace.root, ".env"), "A=b");
  const anew = start({}, { root }).machine;
  const paths = [];
  for await (const { path } of tracker.changed(await anew.open(owner))) paths.push(path);
  expect([paths, machine.statusOf().state]).toEqual([[".env"], "idle"]);
  await anew.discard(owner);
  expect(readdirSync(at("sessions"))).toEqual([]);
});

test("each reason why it cannot be reached is named, and a host that is not trusted is sent nothing", async () => {
  const folder = scratch({
    empty: "",
    "old/node": `#!/bin/sh\necho 'coppice {"node":"18.1.0","platform":"linux","arch":"x64"}'; cat`,
  });
  execFileSync("chmod", ["+x", join(folder, "old/node")]);
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(folder, "other")]);
  writeFileSync(join(folder, "changed"), `[127.0.0.1]:${ssh.settings.port} ${readFileSync(join(folder, "other.pub"))}`);
  const causes: [object, RegExp][] = [
    [{ knownHostsFile: join(folder, "empty") }, /host key is not known.*`ssh .*127\.0\.0\.1`/],
    [{ knownHostsFile: join(folder, "changed") }, /host key has changed/],
    [{ identityFile: join(folder, "other") }, /refused the login.*ssh-agent/],
    [{ node: "/no/such node's" }, /no Node\.js/],
    [{ node: join(folder, "old/node") }, /Node\.js 18\.1\.0/],
  ];
  for (const [settings, cause] of causes) {
    const { machine, root } = start(settings);
    await expect(machine.open(owner)).rejects.toMatchObject({
      code: "machine_unreachable",
      message: expect.stringMatching(cause),
    });
    expect([machine.statusOf().state, await machine.find(owner), readdirSync(root)]).toEqual([
      "unreachable",
      undefined,
      [],
    ]);
    await machine.close();
  }
  await expect(start({}, { root: join(folder, "empty/below") }).machine.open(owner)).rejects.toThrow(
    /faraway.*ENOTDIR/,
  );
});

test("the user's ssh config and agent count, and a login script may print", async () => {
  const { host, port, user, identityFile, knownHostsFile } = ssh.settings;
  const folder = scratch();
  const [config, socket] = [join(folder, "config"), join(folder, "agent")];
  writeFileSync(
    config,
    `Host alias\nHostName ${host}\nPort ${port}\nUser ${user}\nUserKnownHostsFile ${knownHostsFile}\nRequestTTY force\nForwardAgent yes`,
  );
  // ssh finds its config by the account's home, not by HOME, so a wrapper points it there.
  const real = execFileSync("sh", ["-c", "command -v ssh"], { encoding: "utf8" }).trim();
  mkdirSync(join(folder, "bin"));
  writeFileSync(join(folder, "bin/ssh"), `#!/bin/sh\nexec ${real} -F ${config} "$@"`, { mode: 0o755 });
  const noisy = `#!/bin/sh\nprintf 'Welcome {'; echo "$SSH_AUTH_SOCK" > ${folder}/forwarded; exec ${process.execPath} "$@"`;
  writeFileSync(join(folder, "node"), noisy, { mode: 0o755 });
  const env = { PATH: `${folder}/bin:${process.env.PATH}`, SSH_AUTH_SOCK: socket };
  const agentPid = Number(/PID=(\d+)/.exec(execFileSync("ssh-agent", ["-s", "-a", socket], { encoding: "utf8" }))?.[1]);
  try {
    execFileSync("ssh-add", ["-q", identityFile], { env });
    const settings = { type: "ssh" as const, host: "alias", node: join(folder, "node") };
    const { machine } = startRemote({}, { launch: async (args) => launchOverSsh(settings, args, env) });
    expect((await machine.test()).system).toContain(process.versions.node);
    expect(readFileSync(join(folder, "forwarded"), "utf8")).toBe("\n");
  } finally {
    process.kill(agentPid);
  }
});

test("a query's files are fetched by name or glob, also those that checkpoints leave out, and only when they have changed", async () => {
  const { machine } = start();
  const workspace = await machine.open(owner);
  const say = async (text: string) => (await workspace.sandbox()).run({ text, timeoutSeconds: 50, signal });
  await say(
    "mkdir -p node_modules/a/b; head -c 3000000 /dev/urandom > node_modules/a/b/1.csv; echo 2 > 2.csv; ln -s 2.csv link.csv; ln -s /etc/passwd out.csv; echo > other",
  );
  const lent = (...names: string[]) =>
    workspace.withServerFolder(
      async ({ root }) =>
        readdirSync(root, { recursive: true })
          .filter((path) => /csv|other/.test(String(path)))
          .sort()
          .map((path) => `${path} ${readFileSync(join(root, String(path))).length}`),
      { names, signal },
    );
  expect(await lent("**/*.csv", "../../x", "/etc/passwd", "none")).toEqual([
    "2.csv 2",
    "link.csv 2",
    "node_modules/a/b/1.csv 3000000",
  ]);
  await say("echo 22 > 2.csv; rm link.csv");
  const before = ssh.bytes.received;
  expect(await lent("**/*.csv")).toEqual(["2.csv 3", "node_modules/a/b/1.csv 3000000"]);
  expect(ssh.bytes.received - before).toBeLessThan(10_000);
  expect(existsSync(join(workspace.root, "other"))).toBe(true);
});
