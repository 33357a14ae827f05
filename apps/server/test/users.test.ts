import { once } from "node:events";
import { createServer, get as httpGet } from "node:http";
import { textOf } from "@coppice/protocol";
import {
  calling,
  contentsOf,
  freePort,
  pausing,
  requireSandbox,
  requireSshServer,
  startSshServer,
} from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { lastSent, ownProduct, raw, take } from "./support.ts";
import { chatSaying, holderOf, newUser, teamProduct } from "./team-support.ts";
import { eventually, toolNames } from "./tool-support.ts";

/** A server on loopback that counts its visits. */
async function privateServer() {
  const visits: string[] = [];
  const server = createServer((request, response) => response.end(`visit ${visits.push(request.url)}`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { visits, host: `127.0.0.1:${server.address().port}` };
}

/** Runs tools by hand in one new session, saying yes to every question. */
async function toolsOf(who) {
  const { sessionId: id } = await who.call("createSession", { body: {} });
  const use = async (name: string, args: object) => {
    const run = await who.call("runTool", { id, name, body: { arguments: args, confirmed: true } });
    return run.status === "done" ? textOf(run.result) : `${run.status}: ${run.reason}`;
  };
  return { id, use };
}

async function cookieOf(product, token: string) {
  const body = JSON.stringify({ token });
  const { headers } = await raw(product, "/api/login", { body, headers: { "content-type": "application/json" } });
  return { headers: { cookie: headers["set-cookie"][0].split(";")[0] } };
}

test("users need a server with a token", async () => {
  const { error } = await holderOf(await ownProduct()).send("POST", "/api/users", { name: "one" });
  expect(error.message).toContain("Set COPPICE_TOKEN");
});

test("a removal ends every way in and every run, and a new token brings back the data alone", async () => {
  const product = await teamProduct();
  const [user, other] = [await newUser(product), await newUser(product)];
  const cookie = await cookieOf(product, user.token);
  expect(JSON.parse((await raw(product, "/api/info", cookie)).text)).toMatchObject({ user: { id: user.id } });
  const asAdministrator = cookie.headers.cookie.replace(`.${user.id}`, "");
  expect((await raw(product, "/api/info", { headers: { cookie: asAdministrator } })).status).toBe(401);
  const { name } = await user.call("startRecording", { body: { name: "agent" } });
  const record = () => holderOf(product).send("POST", `/record/${name}/demo/chat/completions`, chatSaying("hi"));
  expect((await record()).status).toBe(200);

  const open = async ({ token }, query = "") => {
    const response = await fetch(`${product.url}/api/stream${query}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    return response.body.pipeThrough(new TextDecoderStream()).values();
  };
  const { sessionId } = await user.call("createSession", { body: {} });
  const [own, others] = [await open(user), await open(other, `?watch=${sessionId}`)];
  const pause = pausing("Half");
  product.model.script(pause.step);
  const { runId } = await user.call("startRun", { body: { text: "go", sessionId } });
  await take(user.client.follow(runId, { maxTries: 1 }), ({ type }) => type === "message_update");
  const gone = await user.call("createSession", { body: {} });
  await user.call("deleteSession", { id: gone.sessionId });
  await take(own, (text) => text.includes("session_deleted"));

  await product.client.call("deleteUser", { id: user.id });
  await pause.closed;
  await expect(take(own)).rejects.toThrow();
  const statuses = async () =>
    [await user.send("GET", "/api/info"), await raw(product, "/api/info", cookie), await record()].map(
      ({ status }) => status,
    );
  expect(await statuses()).toEqual([401, 401, 401]);
  const marker = await other.call("createSession", { body: {} });
  const heard = (await take(others, (text) => text.includes(marker.sessionId))).join("");
  expect([sessionId, gone.sessionId].filter((id) => heard.includes(id))).toEqual([]);

  const { token } = await product.client.call("renewUserToken", { id: user.id });
  expect((await holderOf(product, token).call("getRun", { id: runId })).status).toBe("cancelled");
  expect(await statuses()).toEqual([401, 401, 401]);
  expect(JSON.stringify(contentsOf(product.home))).not.toContain(token.slice(-48));
});

test("a user gets nothing of the administrator's own but what is shared", async () => {
  const tool = (name) =>
    `export default { name: "${name}", description: "d", schema: { type: "object" }, execute: () => "ran" };`;
  const front = "---\nname: private\ndescription: private\n---\nprivate";
  const home = {
    "tools/a.mjs": tool("private_tool"),
    "tools/b.mjs": tool("shared_tool"),
    "skills/private/SKILL.md": front,
    "agents/private.md": front,
    "commands/private.md": front,
  };
  const url = `postgres://reader@${(await privateServer()).host}/x`;
  const settings = {
    databases: { private: { url }, shared: { url } },
    mcpServers: { private: { command: "false" } },
    sharedWithUsers: { tools: ["shared_tool"], databases: ["shared"] },
  };
  const product = await teamProduct(
    { home, files: { "private.txt": "" }, env: { COPPICE_PERMISSIONS: "allow" } },
    settings,
  );
  const user = await newUser(product);
  await eventually(() => toolNames(product)).toEqual(expect.arrayContaining(["private_tool", "shared_tool"]));
  const { sessionId } = await user.prompt("hi");
  expect(product.model.lastRequest.tools.at(-1).function.name).toBe("shared_tool");
  expect(product.model.lastRequest.messages[0].content).toMatch(/own SQL: shared \(/);
  expect(JSON.stringify(product.model.lastRequest)).not.toContain("private");
  for (const path of ["info", "tools", "commands", "databases", "files", "memories"]) {
    const [theirs, administrators] = [user, holderOf(product, product.env.COPPICE_TOKEN)].map((who) =>
      who.send("GET", `/api/${path}`),
    );
    expect((await theirs).text).not.toMatch(/private|coppice-test-/);
    expect((await administrators).text).toMatch(/private|coppice-test-/);
  }
  expect((await user.send("GET", "/api/databases/private/table")).status).toBe(404);
  const overview = await user.call("sessionOverview", { id: sessionId });
  expect([overview.permissions, overview.workspace]).toEqual(["auto", undefined]);

  const { folder: workspace } = product;
  const cases = [{ text: "x" }];
  for (const request of [
    ["PATCH", `/api/sessions/${sessionId}`, { permissions: "allow" }],
    ["POST", "/api/sessions", { workspace }],
    ["GET", `/api/commands?workspace=${workspace}`],
    ["POST", "/api/recordings", { name: "agent", workspace }],
    ["POST", "/api/experiments", { variants: [{ name: "a" }], cases, workspace }],
    ["POST", "/api/experiments", { variants: [{ name: "a", external: true }], cases }],
  ])
    expect([request, (await user.send(...request)).status]).toEqual([request, 403]);

  const env = { COPPICE_TOKEN: user.token, COPPICE_URL: product.url, COPPICE_HOME: `${product.scratch}/theirs` };
  expect(await product.run(["run", "from afar"], env)).toMatchObject({ code: 0, stdout: "ok\n" });
  const agent = `fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers: { "content-type": "application/json" }, body: '${JSON.stringify(chatSaying("hi"))}' }).then((r) => r.text())`;
  expect((await product.run(["record", "--name", "theirs", "--", process.execPath, "-e", agent], env)).code).toBe(0);
  expect((await product.run(["sessions"], env)).stdout).toMatch(/theirs.*from afar/s);
  expect((await product.run(["sessions"], { ...env, COPPICE_URL: "" })).stderr).toContain("Set COPPICE_URL");
});

test("with no sandbox, no command of a user's runs, and none is asked about", async () => {
  const product = await teamProduct({ env: { PATH: "/nowhere", COPPICE_PERMISSIONS: "allow" } });
  const user = await newUser(product);
  const { id: sessionId, use } = await toolsOf(user);
  await user.call("changeSession", { id: sessionId, body: { allowRules: [{ tool: "bash" }] } });
  const command = "echo ran";
  for (const args of [{ command }, { command, background: true }])
    expect(await use("bash", args)).toMatch(/^blocked.*no sandbox/);
  product.model.script(calling({ name: "bash", args: { command } }));
  await take(user.client.follow((await user.call("startRun", { body: { text: "go", sessionId } })).runId));
  expect(lastSent(product).at(-1)).toContain("no sandbox");
  for (const [path, body] of [
    ["/api/forks", { sessionId, variants: [{ text: "a" }, { text: "b" }], check: command }],
    [
      "/api/experiments",
      { variants: [{ name: "a" }], cases: [{ text: "x" }], graders: [{ type: "command", value: command }] },
    ],
  ])
    expect((await user.send("POST", path, body)).error.message).toContain("for the administrator alone");
});

test("no approval takes a user to a private address, and their background commands end with them", async (context) => {
  await requireSandbox(context);
  const [closed, shared] = [await privateServer(), await privateServer()];
  const settings = { sandbox: { env: ["OWN_VALUE"] }, sharedWithUsers: { hosts: [shared.host] } };
  const product = await teamProduct({ env: { OWN_VALUE: "set" } }, settings);
  const user = await newUser(product);
  const { id, use } = await toolsOf(user);
  const get = (host: string) => `curl -s --noproxy '' http://${host}/; curl -s http://${host}/`;
  const record = async (host: string) => {
    const { name } = await user.call("startRecording", {
      body: { name: "agent", upstreams: { own: `http://${host}` } },
    });
    return (await user.send("POST", `/record/${name}/own/chat/completions`, chatSaying("hi"))).text;
  };
  const ways = async (host: string) => [
    await use("fetch_url", { url: `http://${host}/` }),
    await use("bash", { command: get(host), hosts: [host] }),
    await use("bash", { command: get(host), network: true }),
    await record(host),
  ];
  expect(await ways(closed.host)).toEqual(Array(4).fill(expect.stringContaining("The administrator can share")));
  expect(closed.visits).toEqual([]);
  expect(await ways(shared.host)).toEqual(Array(4).fill(expect.stringContaining("visit")));
  expect(await use("bash", { command: 'echo "[$OWN_VALUE]"' })).toBe("[]\n");

  const serve = `node -e 'require("http").createServer((_, r) => r.write("held")).listen(8123, () => console.log("up"))'`;
  await use("bash", { command: serve, port: 8123 });
  const link = new URL((await user.call("listBackground", { id })).commands[0].url);
  const entered = await raw(product, link.pathname + link.search, { headers: { host: link.host } });
  const headers = { host: link.host, cookie: entered.headers["set-cookie"][0].split(";")[0] };
  const [held] = await once(httpGet(product.url, { headers }), "response");
  const cutOff = once(held.resume(), "error");
  await product.client.call("deleteUser", { id: user.id });
  expect((await raw(product, "/", { headers })).status).toBe(404);
  await cutOff;
});

test("a step that a user imports leads to no run of another's", async () => {
  const product = await teamProduct();
  const [owner, stranger] = [await newUser(product), await newUser(product)];
  const sum = calling({ name: "calculator", args: { expression: "1+1" } });
  product.model.script(calling({ name: "delegate", args: { task: "add" } }), sum);
  const { sessionId: id } = await owner.prompt("go");
  const file = new Blob([(await owner.send("GET", `/api/sessions/${id}/export`)).text]);
  const outcomeFor = async (who) => {
    const [{ id: sessionId }] = (await who.call("importSessions", { file })).sessions;
    const { entries } = await who.call("getSession", { id: sessionId });
    const cases = [{ sessionId, parentId: entries.at(-2).id }];
    const body = { variants: [{ name: "a" }], cases, graders: [{ type: "tool_called", value: "calculator" }] };
    const { experimentId } = await who.call("startExperiment", { body });
    await eventually(() => who.call("getExperiment", { id: experimentId })).toMatchObject({ status: "completed" });
    return (await who.call("getExperiment", { id: experimentId })).trials[0].outcome;
  };
  expect([await outcomeFor(owner), await outcomeFor(stranger)]).toEqual(["passed", "failed"]);
});

test("on another machine a user is confined as here, and their link shows its files", async (context) => {
  requireSshServer(context);
  await requireSandbox(context);
  const [ssh, closed] = [await startSshServer(), await privateServer()];
  onTestFinished(ssh.stop);
  const machines = { lab: { ...ssh.settings, sandbox: { env: ["OWN_VALUE"] } } };
  const product = await teamProduct({ env: { COPPICE_MACHINE: "lab", OWN_VALUE: "set" } }, { machines });
  const user = await newUser(product);
  const [own, { id, use }] = [await toolsOf(holderOf(product, product.env.COPPICE_TOKEN)), await toolsOf(user)];
  const command = 'echo "[$OWN_VALUE]"; echo larkspur > own.txt; pwd';
  const [value, folder] = (await own.use("bash", { command })).split("\n");
  expect([value, folder]).toEqual(["[set]", expect.stringContaining(ssh.settings.root)]);
  const tries = `echo "[$OWN_VALUE]"; cat ${folder}/own.txt ${ssh.settings.identityFile}; ln -s ${folder}/own.txt link`;
  const seen = [
    await use("bash", { command: `${tries}; curl -s http://${closed.host}/`, network: true }),
    await use("read_file", { path: "link" }),
    (await user.send("GET", `/api/sessions/${id}/files/link`)).text,
  ].join();
  expect([seen.includes("[]"), /larkspur|PRIVATE KEY/.test(seen), closed.visits]).toEqual([true, false, []]);
  expect((await user.call("sessionOverview", { id })).folder).toBe("");

  product.model.script(calling({ name: "bash", args: { command: "pwd; echo made > a.txt" } }));
  await user.prompt("go", { sessionId: id });
  await user.call("uploadFile", { id, path: "data.csv", file: new Blob(["n\n1\n"]) });
  const { token } = await user.call("createShare", { id, body: {} });
  const { sessionId: copyId } = await product.client.call("copyShare", { body: { token } });
  expect(await (await product.client.download("readFile", { id: copyId, path: "a.txt" })).text()).toBe("made\n");
  ssh.setNetwork("cut");
  const read = async (part: string) => (await holderOf(product, token).send("GET", `/api/sessions/${id}${part}`)).text;
  expect([await read("/files/a.txt"), await read("/files/data.csv")]).toEqual(["made\n", "n\n1\n"]);
  expect([await read("/diff"), await read("")]).toEqual([
    expect.stringContaining("+made"),
    expect.stringContaining("/coppice/workspace"),
  ]);
});

test("with another default machine, the server itself runs no user's commands", async (context) => {
  await requireSandbox(context);
  const home = {
    "coppice.json": JSON.stringify({ machines: { lab: { type: "ssh", host: "127.0.0.1", port: await freePort() } } }),
  };
  const product = await teamProduct({ home, env: { COPPICE_MACHINE: "lab" } });
  const echoAs = async (who) => {
    const { sessionId: id } = await who.call("createSession", { body: { machine: "local" } });
    const body = { arguments: { command: "echo ran-$((1+1))" }, confirmed: true };
    return JSON.stringify(await who.call("runTool", { id, name: "bash", body }));
  };
  expect(await echoAs(await newUser(product))).toContain("runs no user's commands");
  expect(await echoAs(product.client)).toContain("ran-2");
});
