// Files when several servers, each with its own home, share PostgreSQL.
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messagesOf, textOf } from "@coppice/protocol";
import {
  calling,
  Product,
  pausing,
  requireSandbox,
  requireSshServer,
  sharePostgres,
  startS3,
  startSshServer,
} from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { filesSession, newFolder } from "./checkpoint-support.ts";
import { fork, obey, use } from "./fork-support.ts";
import { ask, ownProduct, raw, sessionOf, take } from "./support.ts";

const postgres = sharePostgres(afterAll);
const bash = (command: string) => calling({ name: "bash", args: { command } });
const reading = (path: string) => calling({ name: "read_file", args: { path } });

/** `api` takes no runs. All servers have its model, and a worker is started by `serve`. */
async function team(context, more = {}) {
  requireSandbox(context);
  const { url, sql } = await (await postgres(context)).newDatabase();
  const env = { COPPICE_DATABASE_URL: url, ...more };
  const api = await ownProduct({ env: { ...env, COPPICE_WORKERS: "0" } });
  async function worker() {
    const product = await Product.prepare({ env: { ...env, OPENAI_BASE_URL: api.model.url } });
    onTestFinished(() => product.dispose());
    return product;
  }
  const session = await filesSession(api);
  const at = `/api/sessions/${session.id}`;
  return {
    ...{ api, sql, env, session, a: await worker(), b: await worker() },
    read: async (path: string, server = api) => (await raw(server, `${at}/files/${path}`)).text,
    list: async (server = api) => JSON.parse((await raw(server, `${at}/files`)).text).files.map(({ path }) => path),
    folderOn: ({ home }: Product) => join(home, "sessions/.shared", session.id),
    results: async () =>
      messagesOf((await sessionOf(api, session.id)).entries).flatMap((it) =>
        it.role === "toolResult" ? textOf(it) : [],
      ),
    async start(...steps) {
      api.model.script(...steps);
      const { runId } = await api.client.call("startRun", { body: { sessionId: session.id, text: "go" } });
      return api.client.follow(runId);
    },
  };
}

test("a workspace follows its session from server to server, and goes with it", async (context) => {
  const { api, a, b, sql, session, read, list, folderOn } = await team(context);
  await a.serve();
  const first = await session.bash(
    "echo one > f; echo old > gone; echo TOKEN=hunter2-0123456789 > .env; mkdir -p d node_modules/x; echo deep > d/e; echo dep > node_modules/x/i",
  );
  expect([await read("f"), await list()]).toEqual(["one\n", [".env", "d/e", "f", "gone"]]);
  writeFileSync(join(folderOn(a), "workspace/late"), "after the run\n");
  await a.restart();
  expect((await session.bash("cat node_modules/x/i late; rm late")).output).toBe("dep\nafter the run\n");

  await a.kill();
  await b.serve();
  const second = await session.bash("cat f; echo two > f; rm -r gone d; echo now-a-file > d");
  expect(second.output).toMatch(/^one\n.*brought to this server.*node_modules/s);
  expect([await read("f"), await list()]).toEqual(["two\n", [".env", "d", "f"]]);
  await b.kill();
  await a.serve();
  expect((await session.bash("cat f d node_modules/x/i; ls")).output).toBe(
    "two\nnow-a-file\ndep\nd\nf\nnode_modules\n",
  );

  // Neither needs anything of its own.
  for (const { home } of [api, a]) rmSync(join(home, "sessions/.shared/.checkpoints"), { recursive: true });
  expect(await session.readAt(first.leafId, "d/e")).toBe("deep\n");
  const diff = await session.diff({ to: first.leafId });
  expect(diff.map(({ path }) => path)).toEqual([".env", "f", "gone", "d/e"]);
  expect(JSON.stringify(diff)).not.toContain("hunter2");
  await session.restore({ entryId: first.leafId });
  expect([await read("gone", a), await read("d/e", a)]).toEqual(["old\n", "deep\n"]);
  const body = { arguments: { path: "f", content: "by hand" }, confirmed: true };
  await api.client.call("runTool", { id: session.id, name: "write_file", body });
  expect(await read("f", a)).toBe("by hand");

  await api.client.call("deleteSession", { id: session.id });
  expect(await sql("select count(*) from coppice.object_chunks")).toBe("0");
  await b.serve();
  await expect.poll(() => [api, a, b].filter((server) => existsSync(folderOn(server))).length).toBe(0);
});

test("a takeover has the last checkpoint, also a sub-agent's, and the first server drops what came after", async (context) => {
  const { api, a, b, session, read, list, start, results, folderOn } = await team(context);
  await a.serve();
  const delegating = calling({ name: "delegate", args: { task: "write" } });
  const stream = await start(bash("echo one > f"), delegating, bash("echo sub > g"), bash("echo half > h; sleep 60"));
  await expect.poll(() => existsSync(join(folderOn(a), "workspace/h"))).toBe(true);
  expect(await list()).toEqual(["f", "g"]);
  await expect(session.restore({ entryId: null })).rejects.toMatchObject({ code: "session_busy" });
  api.model.script(bash("cat *"), "Done.");
  await b.serve();
  await a.kill();
  await take(stream);
  expect((await results()).at(-1)).toBe("one\nsub\n");
  await a.serve();
  expect([await list(a), await read("g", a)]).toEqual([["f", "g"], "sub\n"]);
});

test("a result that is saved from the journal, without its checkpoint, says that its files may be lost", async (context) => {
  const { a, sql, start, results } = await team(context);
  await sql("alter table coppice.records add check (line not like '%\"changed\":1%')");
  await a.serve();
  await take(await start(bash("echo one | tee f")));
  expect(await results()).toEqual([expect.stringMatching(/^one\n.*may be lost/s)]);
});

test("an upload through one server reaches a run on another, and later runs, however large", async (context) => {
  const { api, a, b, session, read, start, results, folderOn } = await team(context);
  await session.upload("first.txt", "before any run");
  await a.serve();
  const pause = pausing("Wait", ".");
  const stream = await start(
    reading("first.txt"),
    pause.step,
    reading("in/t.csv"),
    bash("echo 3,4 >> in/t.csv; echo end >> big"),
    "Done.",
  );
  const [{ runId }] = await take(stream, ({ type, kind }) => type === "message_update" && kind === "text");
  await session.upload("big", "x".repeat(101 * 2 ** 20));
  await session.upload("in/t.csv", "a,b\n1,2\n");
  await api.client.call("steerRun", { id: runId, body: { text: "and these" } });
  pause.resume();
  await take(stream);
  expect((await results()).slice(0, 2)).toEqual([
    expect.stringContaining("before any run"),
    expect.stringContaining("1,2"),
  ]);
  expect(await read("in/t.csv")).toBe("a,b\n1,2\n3,4\n");

  await session.upload("first.txt", "replaced");
  await a.kill();
  await b.serve();
  expect((await session.bash("cat first.txt in/t.csv; tail -c 5 big")).output).toBe("replaceda,b\n1,2\n3,4\nxend\n");

  const longAgo = new Date(Date.now() - 30 * 24 * 3600_000);
  utimesSync(folderOn(a), longAgo, longAgo);
  await a.serve();
  await expect.poll(() => existsSync(folderOn(a))).toBe(false);
  expect(await read("first.txt", a)).toBe("replaced");
}, 120_000);

test("forks, trials, a replay and a bundle each fetch what they lack; an unchanged workspace sends nothing", async (context) => {
  const { api, a, sql, session } = await team(context);
  const { id } = session;
  await a.serve();
  const first = await session.bash("mkdir d; echo one > d/f; echo d > .gitignore; echo seen > g");
  await session.bash("echo two > d/f; rm g");
  const holds = await sql("select count(*) from coppice.object_holds");
  await session.bash("cat d/f");
  expect(await sql("select count(*) from coppice.object_holds")).toBe(holds);
  const forget = () => {
    for (const { home } of [api, a]) rmSync(join(home, "sessions/.shared"), { recursive: true, force: true });
  };

  forget();
  obey(api);
  const variants = Array(2).fill(use("bash", { command: "cat d/f g > forked" }));
  const { runs } = await fork(api, { sessionId: id, parentId: first.leafId, variants });
  expect(await session.readAt(runs[0].leafId, "forked")).toBe("one\nseen\n");

  forget();
  const graders = [{ type: "command", value: "grep seen g" }];
  const cases = [{ sessionId: id, parentId: first.leafId, text: "go", graders }];
  const { experimentId } = await api.client.call("startExperiment", { body: { variants: [{ name: "v" }], cases } });
  const outcome = () => api.client.call("getExperiment", { id: experimentId, query: {} });
  await expect.poll(async () => (await outcome()).trials).toMatchObject([{ outcome: "passed" }]);

  forget();
  expect(await api.run(["replay", id])).toMatchObject({ code: 0 });

  forget();
  const bundle = await (await fetch(`${api.url}/api/sessions/${id}/export?format=bundle`)).blob();
  await api.client.call("deleteSession", { id });
  const { sessions } = await api.client.call("importSessions", { file: bundle });
  forget();
  expect((await raw(a, `/api/sessions/${sessions[0].id}/files/g?at=${first.leafId}`)).text).toBe("seen\n");
}, 120_000);

test("a session on another machine works from any server", async (context) => {
  requireSshServer(context);
  const { api, a, b } = await team(context);
  const ssh = await startSshServer();
  onTestFinished(() => ssh.stop());
  await api.client.call("addMachine", { name: "lab", body: ssh.settings });
  const { sessionId } = await api.client.call("createSession", { body: { machine: "lab" } });
  const run = async (server: Product, command: string, body = {}) => {
    await server.serve();
    api.model.script(bash(command), "Done.");
    const { leafId } = await ask(api, { sessionId, text: "go", ...body });
    await server.kill();
    return [leafId, api.model.lastRequest.messages.at(-1).content];
  };
  const [first] = await run(a, "mkdir node_modules; echo dep > node_modules/x; echo one > f");
  expect((await run(b, "cat f node_modules/x; echo two > f"))[1]).toBe("one\ndep\n");
  await api.client.call("restore", { id: sessionId, body: { entryId: first } });
  expect((await run(a, "cat f", { parentId: first }))[1]).toBe("one\n");
}, 120_000);

test("a session's own folder is not taken for another host's of that name", async (context) => {
  const { api, a, sql } = await team(context);
  await a.serve();
  const session = await filesSession(api, newFolder(api));
  const change = (from: string, to: string) =>
    sql(`update coppice.documents set value = replace(value, '${from}', '${to}') where collection = 'workspaces'`);
  await change('"host":"', '"host":"other-');
  const leafId = await session.write("f", "on a shared mount");
  await change('"id":"', '"id":"1');
  expect((await ask(api, { sessionId: session.id, text: "go" })).error.message).toMatch(/does not have that folder/);
  expect([readFileSync(join(session.root, "f"), "utf8"), await session.readAt(leafId, "f")]).toEqual(
    Array(2).fill("on a shared mount"),
  );
});

test("checkpoints go to a bucket, and a damaged copy is never served", async (context) => {
  const s3 = await startS3(context);
  onTestFinished(() => s3.stop());
  const { url, accessKeyId, secretAccessKey } = s3.bucket;
  const { api, a, sql, session, read } = await team(context, {
    ...{ COPPICE_CHECKPOINTS_URL: "s3://bucket", AWS_ENDPOINT_URL: new URL(url).origin },
    ...{ AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey },
  });
  expect(await a.run(["serve"], { AWS_SECRET_ACCESS_KEY: "wrong" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("403"),
  });
  await a.serve();
  const { output } = await session.bash(`echo one > f; echo ${secretAccessKey}`);
  expect([output.includes(secretAccessKey), await read("f")]).toEqual([false, "one\n"]);
  expect(await sql("select count(*) from coppice.object_chunks")).toBe("0");

  const leafId = await session.write("g", "the true bytes");
  const stored = readdirSync(s3.folder).find(
    (name) => readFileSync(join(s3.folder, name), "utf8") === "the true bytes",
  );
  writeFileSync(join(s3.folder, stored), "the fake bytes");
  rmSync(join(api.home, "sessions/.shared/.checkpoints"), { recursive: true });
  expect(await session.readAt(leafId, "g")).toMatch(/did not arrive as it was announced/);
  await api.client.call("deleteSession", { id: session.id });
  expect(readdirSync(s3.folder)).toEqual([]);
});

test("a migration carries checkpoints and present files, and a second one what has changed since", async (context) => {
  const { api, a, env } = await team(context);
  const old = await ownProduct();
  const session = await filesSession(old);
  const first = await session.write("f", "one");
  await session.write("f", "two");
  await old.kill();
  const read = async (path) => (await raw(api, `/api/sessions/${session.id}/files/${path}`)).text;
  for (const text of ["by hand", "by hand again"]) {
    writeFileSync(join(session.root, "g"), text);
    expect(await old.run(["migrate"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("workspaces: 1 copied"),
    });
    await api.client.call("collectGarbage", {});
    expect([await read(`f?at=${first}`), await read("f"), await read("g")]).toEqual(["one", "two", text]);
  }
  await a.serve();
  api.model.script(bash("echo ' there' >> g"), "Done.");
  await ask(api, { sessionId: session.id, text: "go" });
  expect(await old.run(["migrate"], env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("workspaces: 1 unchanged"),
  });
  expect(await read("g")).toBe("by hand again there\n");
});
