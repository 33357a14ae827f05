// No test runs on a Mac. These drive its sandbox through the library's Linux backend, and read the profile for macOS.
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { wrapCommandWithSandboxLinux } from "@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import { requireSandbox } from "@coppice/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { LocalFolder, programPath, splice } from "../src/index.ts";
import { findSeatbeltProvider } from "../src/local/sandbox/local-sandbox.ts";
import {
  type Confine,
  confineWithSeatbelt,
  librarySettings,
  type Policy,
} from "../src/local/sandbox/seatbelt/profile.ts";
import { Seatbelt } from "../src/local/sandbox/seatbelt/seatbelt.ts";
import { Supervisor } from "../src/local/sandbox/supervisor/supervisor.ts";
import { sandboxPlace } from "./sandbox-support.ts";

/** That backend gives a loopback of its own, so the gate's port is carried into it through a socket. */
function onLinux(change: (policy: Policy) => Partial<Policy> = () => ({}), settings = {}): Confine {
  return async (command, given) => {
    const policy = { ...given, ...change(given) };
    const socket = `${given.writable[1]}/${randomUUID().slice(0, 8)}`;
    const bridge = createServer((client) => splice(client, connect(policy.gate, "127.0.0.1"))).listen(socket);
    onTestFinished(() => void bridge.close());
    const forward = `net.createServer((client) => stream.pipeline(client, net.connect("${socket}"), client, () => {}))
      .listen(${policy.gate}, "127.0.0.1", () => child_process
        .spawn("/usr/bin/env", process.argv.slice(1), { stdio: [0, 1, 2, 3, 4] }).on("exit", () => process.exit()))`;
    const wrapped = librarySettings([process.execPath, "-e", forward, ...command], policy);
    return wrapCommandWithSandboxLinux({ ...wrapped, allowAllUnixSockets: true, ...settings });
  };
}

test("it passes its probe, and gives commands the rights that they have on Linux", async (context) => {
  requireSandbox(context);
  const provider = await findSeatbeltProvider(onLinux());
  expect(provider).toMatchObject({ status: { works: true }, canMount: false });

  const { at, open } = sandboxPlace({
    "work/.git/HEAD": "",
    "work/big": "",
    "user/diary": "secret",
    "data/a": "shown",
  });
  const site = createHttpServer((_, response) => response.end("page")).listen(0, "127.0.0.1");
  onTestFinished(() => void site.close());
  await once(site, "listening");
  const host = `localhost:${site.address().port}`;
  const mounts = [{ path: at("data") }, { path: at("user"), at: at("elsewhere") }];
  const { sandbox, run, say } = await open({ mounts }, "work", provider);
  expect(await say(`cat ${at("user/diary")} ${at("data/a")} 2>/dev/null`)).toBe("shown");

  const uncopied = [{ path: "big", why: "is large" }];
  const writes = "for each in .git/HEAD big ../data/a; do (echo > $each) 2>/dev/null && echo $each; done";
  expect(await say(writes, { uncopied })).toBe("");
  expect(await say(writes, { uncopied, git: true })).toBe(".git/HEAD\n");
  expect(await say(writes, { uncopied, irreversible: true })).toBe("big\n");
  expect(await say(`curl -s ${host}`, { hosts: [host] })).toBe("page");
  expect((await run(`curl -s ${host}`)).notes.join()).toContain(`add "${host}" to hosts`);

  const { signal } = new AbortController();
  await expect(sandbox.start({ text: "true", port: site.address().port, signal })).rejects.toThrow("is in use");
  const { command } = await sandbox.start({ text: "echo up; sleep 600", signal });
  expect(await say(`cat ${command.files.log}; sh ${command.files.stop}`)).toBe("up\nStopped.\n");
  await expect((await open({ isUsers: true }, "work", provider)).run("true")).rejects.toMatchObject({
    code: "forbidden",
  });
});

test.for<[string, () => Confine]>([
  [
    "could read a file outside, could read Coppice's own files, could write outside, could write .git, could change what has no copy, could signal another process, could connect to a socket outside, could connect to a port of this machine.",
    () => (command) => quote(command),
  ],
  ["a command could write .git, could change what has no copy.", () => onLinux(() => ({ readOnly: [] }))],
  ["a command could read Coppice's own files.", () => onLinux(() => ({ hidden: [] }))],
  ["could not use the workspace", () => onLinux(({ writable }) => ({ readOnly: writable.slice(0, 1) }))],
  ["a command could not reach an allowed host.", () => onLinux(() => ({ gate: 61_999 }))],
  [
    "a command could reach the API's port.",
    () => (command, policy) => (policy.allPortsBut ? quote(command) : onLinux()(command, policy)),
  ],
  ["sandbox-exec", () => confineWithSeatbelt],
])("commands ask where the probe finds: %s", async ([fault, confine], context) => {
  requireSandbox(context);
  const provider = await findSeatbeltProvider(confine());
  expect(provider.status).toMatchObject({ works: false, problem: expect.stringContaining(fault) });
  expect((await sandboxPlace().open({}, "work", provider)).sandbox.isIsolated).toBe(false);
});

test("the profile takes odd names literally, hides Coppice's files, and never opens the API's port", async () => {
  const root = "it's [a] (w)";
  const { at } = sandboxPlace({
    [`${root}/.git/HEAD`]: "",
    [`${root}/sessions/home/a`]: "",
    [`${root}/sessions/tmp/a`]: "",
  });
  const [work, hidden] = [at(root), at(`${root}/sessions`)];
  const seatbelt = new Seatbelt(async () => ({ paths: [], env: {} }), {
    workspace: await LocalFolder.open({ root: work, hidden: [hidden], isManaged: false }),
    home: `${hidden}/home`,
    tmp: `${hidden}/tmp`,
    hidden: [hidden],
    mounts: [],
    env: {},
    outside: { api: () => ({ port: 4317, names: [] }), proxies: { httpProxy: "localhost:3128" } },
  });
  const profileFor = async (rights) => {
    const { args, network } = await seatbelt.launch(rights);
    await network.close();
    const words = execFileSync("sh", ["-c", `printf '%s\\0' ${args[1]}`], { encoding: "utf8" }).split("\0");
    return words[words.indexOf("/usr/bin/sandbox-exec") + 2].replace(/\n +/g, " ").split("\n");
  };
  const uncopied = [..."abcd"].map((name) => ({ path: `app/[${name}]/big`, why: "" }));
  const rules = await profileFor({
    uncopied,
    hosts: ["localhost:5432", "127.0.0.1:4317", "localhost:3128", "a.test:22"],
  });
  const ruleFor = (start, path) =>
    rules.findLastIndex((rule) => rule.startsWith(start) && rule.includes(`(subpath "${path}")`));

  const readOrder = [
    ruleFor("(deny file-read*", "/"),
    ruleFor("(allow file-read*", work),
    ruleFor("(deny file-read*", hidden),
    ruleFor("(allow file-read*", `${hidden}/tmp`),
  ];
  expect([-1, ...readOrder]).toEqual([...new Set([-1, ...readOrder])].sort((a, b) => a - b));
  for (const path of [`${work}/.git`, hidden])
    expect(ruleFor("(deny file-write*", path)).toBeGreaterThan(ruleFor("(allow file-write*", work));
  const patterns = [...rules.find((rule) => rule.startsWith("(deny file-write*")).matchAll(/\(regex (".*?")\)/g)];
  const isDenied = (path) => patterns.some(([, text]) => new RegExp(JSON.parse(text)).test(path));
  const paths = [`${work}/app/[b]/big`, `${work}/app/b/big`, `${process.cwd()}/a/.vscode/b`];
  expect(paths.map(isDenied)).toEqual([true, false, false]);
  const outbound = (all) => all.filter((rule) => /network-outbound \(remote ip/.test(rule)).slice(1);
  expect(outbound(rules)).toEqual(['(allow network-outbound (remote ip "localhost:5432"))']);
  expect(outbound(await profileFor({ network: true }))).toEqual([
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:4317") (remote ip "*:4317"))',
    '(deny network-outbound (remote ip "localhost:3128") (remote ip "*:3128"))',
  ]);
});

test("where a supervisor cannot list processes, the server ends those that left their group, by ps", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  const blind = `Object.defineProperty(process, "platform", { value: "darwin" });
    child_process.spawnSync = () => ({}); import(process.argv[1])`;
  const args = ["-e", blind, programPath("supervisor")];
  const supervisor = new Supervisor({ program: process.execPath, args, cwd: "/", env: {}, isBlind: true });
  onTestFinished(() => supervisor.end());
  const isAlive = (pid) =>
    /^[^Z]/.test(spawnSync("ps", ["-o", "state=", "-p", pid.trim()], { encoding: "utf8" }).stdout);
  const { signal } = new AbortController();
  const daemon = await supervisor.run({ text: "setsid -f sh -c 'echo $$; exec sleep 60 >&-' | cat", signal });

  const stop = new AbortController();
  const text = "setsid env -i sh -c 'echo $$; exec sleep 60' & wait";
  const cancelled = await supervisor.run({ text, signal: stop.signal, onOutput: () => stop.abort() });
  expect(cancelled).toMatchObject({ status: "cancelled", output: expect.stringMatching(/^\d+/) });
  expect([cancelled.output, daemon.output].map(isAlive)).toEqual([false, true]);
  expect((await supervisor.run({ text: "kill -9 $PPID; sleep 60", signal })).status).toBe("lost");
  expect(isAlive(daemon.output)).toBe(false);
});
