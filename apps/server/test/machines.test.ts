// The machine is this one, reached through a real sshd. So what tells the two apart is where a command's folder lies.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { textOf } from "@coppice/protocol";
import { calling, freePort, Product, requireSandbox, requireSshServer, startSshServer } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { recordingIn, user } from "./recording-support.ts";
import { ask, lastSent, raw } from "./support.ts";
import { eventually, newSession } from "./tool-support.ts";

const bash = (command: string) => calling({ name: "bash", args: { command } });

/** A product whose default machine is `lab`. `inFolder` gives it a default folder there too. */
async function withLab(context, { inFolder = false } = {}) {
  requireSshServer(context);
  await requireSandbox(context);
  const ssh = await startSshServer();
  const product = await Product.prepare({
    home: { "coppice.json": JSON.stringify({ machines: { lab: ssh.settings } }) },
    env: { COPPICE_MACHINE: "lab" },
  });
  onTestFinished(() => product.dispose().then(ssh.stop));
  if (inFolder) product.env.COPPICE_WORKSPACE = product.folder;
  await product.serve();
  const machineOf = async (id: string) => (await product.client.call("sessionOverview", { id })).machine?.name;
  return { ssh, product, machineOf, root: ssh.settings.root, client: product.client, model: product.model };
}

test("trials, sub-agents, replays, tools by hand and ports are on the machine, and never here in its place", async (context) => {
  const { ssh, product, client, model, root, machineOf } = await withLab(context);
  expect((await client.call("info", {})).machine.name).toBe("lab");
  await eventually(async () => (await client.call("health", {})).sandbox).toBe(true);

  const delegate = calling({ name: "delegate", args: { task: "look" } });
  const read = calling({ name: "read_file", args: { path: "where.txt" } });
  model.script(bash("pwd > where.txt"), delegate, read, "seen", "done");
  const { sessionId, leafId, runId } = await ask(product, { text: "go" });
  expect(model.requests.at(-2).messages.at(-1).content).toContain(root);
  const replayed = await product.run(["replay", sessionId]);
  expect(replayed, replayed.stderr).toMatchObject({ code: 0 });

  const byHand = async (name: string, args: object) =>
    textOf((await client.call("runTool", { id: sessionId, name, body: { arguments: args, confirmed: true } })).result);
  const there = (await byHand("bash", { command: "printf 'n\\n21\\n' > n.csv; pwd" })).trim();
  const sql = `select a.n + b.n from '${there}/n.csv' a, read_csv('${there}/*.csv', skip = 0) b`;
  expect(await byHand("query_database", { sql })).toContain("\n42\n");

  const port = await freePort();
  const server = `node -e 'http.createServer((_, r) => r.end(process.cwd())).listen(${port}, () => console.log("up"))'`;
  await byHand("bash", { command: server, background: true, port });
  const link = new URL((await client.call("listBackground", { id: sessionId })).commands[0].url);
  const { headers } = await raw(product, link.pathname + link.search, { headers: { host: link.host } });
  const visit = { headers: { host: link.host, cookie: headers["set-cookie"][0].split(";")[0] } };
  await eventually(async () => (await raw(product, "/", visit)).text).toContain(root);

  const ended = async ({ experimentId: id }) => {
    await eventually(async () => (await client.call("getExperiment", { id })).status).toBe("completed");
    return (await client.call("getExperiment", { id })).trials.map(({ outcome }) => outcome).sort();
  };
  const start = (body) => client.call("startExperiment", { body: { variants: [{ name: "only" }], ...body } });
  const isThere = (more = "true") => [{ type: "command", value: `pwd | grep -F ${root} && ${more}` }];
  writeFileSync(join(product.folder, "given.txt"), "from the server");
  const fromSession = { sessionId, parentId: leafId, text: "again", graders: isThere("test -s where.txt") };
  const typed = { text: "typed", graders: isThere("test -s given.txt") };
  const both = { workspace: product.folder, cases: [fromSession, typed] };
  expect(await ended(await start(both))).toEqual(["passed", "passed"]);
  expect(await ended(await start({ ...both, machine: "local" }))).toEqual(["failed", "passed"]);
  const bisected = await client.call("bisectRun", { id: runId, body: { graders: isThere(), samples: 1 } });
  expect(await ended(bisected)).toEqual(["passed"]);
  const external = { variants: [{ name: "own", external: true }] };
  await expect(start({ ...external, cases: [{ sessionId, parentId: null, text: "x" }] })).rejects.toThrow(/"lab"/);
  const { experimentId } = await start({ ...external, cases: [{ text: "x" }] });
  expect((await client.call("takeTrial", { id: experimentId })).trial.folder).toContain(product.home);
  await client.call("cancelExperiment", { id: experimentId });

  const file = new Blob([JSON.stringify([user("hello"), { role: "assistant", content: "hi" }])]);
  const [imported] = (await client.call("importSessions", { file })).sessions;
  expect(await machineOf(imported.id)).toBe("lab");

  const site = createServer((_, response) => response.end(randomBytes(200_000).toString("base64"))).listen(
    0,
    "127.0.0.1",
  );
  onTestFinished(() => void site.close().closeAllConnections());
  await once(site, "listening");
  const page = `http://127.0.0.1:${site.address().port}/`;
  const { received } = ssh.bytes;
  await byHand("fetch_url", { url: page });
  expect(ssh.bytes.received - received).toBeGreaterThan(200_000);

  ssh.setNetwork("cut");
  await eventually(async () => (await client.call("info", {})).machine.state).toBe("unreachable");
  expect((await client.call("health", {})).ok).toBe(true);
  await expect(byHand("bash", { command: "true" })).rejects.toThrow(/"lab" cannot be reached/);
  await expect(byHand("fetch_url", { url: page })).rejects.toThrow(/"lab" cannot be reached/);
  expect(await ended(await start({ cases: [{ text: "typed" }] }))).toEqual(["error"]);
  expect(await product.run(["replay", sessionId])).toMatchObject({ stderr: expect.stringMatching(/"lab" cannot/) });
  const count = async () => (await client.call("listSessions", {})).sessions.length;
  const before = await count();
  await expect(ask(product, { text: "go" })).rejects.toThrow(/"lab" cannot be reached/);
  expect((await product.run(["run", "go"])).stderr).toMatch(/"lab" cannot be reached/);
  expect(await count()).toBe(before);
  expect(existsSync(join(product.home, "sessions", sessionId, "workspace"))).toBe(false);
}, 120_000);

test("one path on two machines is two folders: to memory, recordings, the list and the command", async (context) => {
  const { ssh, product, client, model, root, machineOf } = await withLab(context, { inFolder: true });
  const there = await newSession(product);
  const body = { machine: "local", workspace: product.folder };
  const { sessionId: here } = await client.call("createSession", { body });
  await client.call("addMemory", { body: { text: "the data is in /srv" } });
  const memoriesOf = async (sessionId) => (await client.call("listMemories", { query: { sessionId } })).total;
  expect([await memoriesOf(there), await memoriesOf(here)]).toEqual([1, 0]);
  const { sessions } = await client.call("listSessions", {});
  expect(sessions.map(({ id, machine, workspace }) => [id, machine?.name, workspace])).toEqual([
    [here, undefined, product.folder],
    [there, "lab", product.folder],
  ]);

  const agent = recordingIn(product);
  await agent.ask([user("hi")]);
  await eventually(async () => (await agent.session())?.id).toBeDefined();
  const recorded = await client.call("sessionOverview", { id: (await agent.session()).id });
  expect([recorded.machine, recorded.workspace]).toEqual([undefined, undefined]);
  const record = (more) => client.call("startRecording", { body: { name: "own", workspace: product.folder, ...more } });
  const named = await record({});
  expect([named.hasCheckpoints, await machineOf(named.sessionId)]).toEqual([true, undefined]);
  expect((await record({ sessionId: there })).hasCheckpoints).toBe(false);

  const clean = { COPPICE_MACHINE: undefined, COPPICE_WORKSPACE: undefined };
  await client.call("addMachine", { name: "added", body: ssh.settings });
  model.script(bash("pwd"), "done");
  expect((await product.run(["run", "--machine", "added", "where"], clean)).code).toBe(0);
  expect(lastSent(product).at(-1)).toContain(root);
  await product.run(["run", "--machine", "added", "-c", "more"], clean);
  expect(lastSent(product)[0]).toBe("where");
  const continued = await product.run(["run", "-c", "on lab"], clean);
  expect(continued.code, continued.stderr).toBe(0);
  await product.run(["run", "-c", "--machine", "local", "--workspace", product.folder, "on local"]);
  expect((await product.run(["sessions"])).stdout).toMatch(/ where on added\n/);
  expect((await client.call("sessionOverview", { id: there })).title).toBe("on lab");
  expect((await product.run(["run", "--machine", "nope", "x"])).stderr).toContain("Choose from local, lab, added");

  await client.call("addMachine", { name: "gone", body: { ...ssh.settings, port: await freePort() } });
  const { code, stdout } = await product.run(["doctor"]);
  expect(stdout).toMatch(
    /machine lab +linux.*with sandbox[\s\S]*machine added +linux[\s\S]*failed +machine gone .*refused/,
  );
  expect(code).toBe(1);
}, 120_000);

test("on a machine with no bubblewrap each command asks, and a test says what it lacks", async (context) => {
  requireSshServer(context);
  const product = await Product.start();
  const programs = join(product.scratch, "bin");
  mkdirSync(programs);
  symlinkSync("/bin/bash", join(programs, "bash"));
  const ssh = await startSshServer({ path: programs });
  onTestFinished(() => product.dispose().then(ssh.stop));
  const body = { ...ssh.settings, node: process.execPath };
  const { lacks } = await product.client.call("testMachine", { body });
  expect(lacks.join()).toMatch(/bubblewrap.*each asks first.*no git.*no python3/s);

  await product.client.call("addMachine", { name: "bare", body });
  const { sessionId: id } = await product.client.call("createSession", { body: { machine: "bare" } });
  const run = (confirmed: boolean) =>
    product.client.call("runTool", { id, name: "bash", body: { arguments: { command: "pwd" }, confirmed } });
  expect((await run(false)).status).not.toBe("done");
  expect(textOf((await run(true)).result)).toContain(ssh.settings.root);
});
