// Which of several servers gets a session's next run.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling, Product, pausing, requireSandbox, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { filesSession, newFolder } from "./checkpoint-support.ts";
import { ask, ownProduct, take } from "./support.ts";

const postgres = sharePostgres(afterAll);

test("a session waits for the server that has its repository, leaves while that is gone, and comes back", async (context) => {
  requireSandbox(context);
  const { url, sql } = await (await postgres(context)).newDatabase();
  const api = await ownProduct({ env: { COPPICE_DATABASE_URL: url, COPPICE_WORKERS: "0" } });
  const env = { COPPICE_DATABASE_URL: url, COPPICE_WORKERS: "1", OPENAI_BASE_URL: api.model.url };
  const [a, b] = await Promise.all([Product.prepare({ env }), Product.prepare({ env })]);
  for (const server of [a, b]) onTestFinished(() => server.dispose());
  const start = (sessionId) => api.client.call("startRun", { body: { sessionId, text: "go" } });
  const [session, other] = [await filesSession(api), await filesSession(api)];
  await a.serve();
  await session.bash("mkdir -p repo/.git; echo main > repo/.git/HEAD; echo one > repo/f");
  const keepBusy = async () => {
    api.model.script(pausing("Wait").step);
    const { runId } = await start(other.id);
    await take(api.client.follow(runId), ({ kind }) => kind === "text");
    return () => api.client.call("cancelRun", { id: runId });
  };
  const free = await keepBusy();
  await b.serve();

  // A new session passes it, on the only worker that is free.
  const { runId } = await start(session.id);
  await ask(api, { sessionId: "new", text: "go" });
  expect((await api.client.call("getRun", { id: runId })).status).toBe("queued");
  expect(existsSync(join(b.home, "sessions/.shared", session.id, "workspace"))).toBe(false);
  await free();
  await take(api.client.follow(runId));

  // One that is waiting when its server dies goes to the other.
  await keepBusy();
  const orphan = await start(session.id);
  await a.kill();
  expect((await take(api.client.follow(orphan.runId))).at(-1).status).toBe("completed");
  await expect.poll(() => sql("select count(*) from coppice.active_runs")).toBe("0");
  expect((await session.bash("ls -A repo; echo two > repo/f")).output).toMatch(/^f\n/);
  // It says that it takes runs a moment after it listens.
  const openSites = async () =>
    Number(
      await sql(`select count(*) from pg_locks join pg_database on oid = database
      where locktype = 'advisory' and mode = 'ShareLock' and datname = current_database()`),
    );
  const before = await openSites();
  await a.serve();
  await expect.poll(openSites).toBe(before + 2);
  for (const _ of [1, 2, 3]) expect((await session.bash("cat repo/.git/HEAD repo/f")).output).toMatch(/^main\ntwo\n/);

  // The first run in a folder already goes to its host.
  const inFolder = await filesSession(api, newFolder(api));
  await Promise.all([a.kill("SIGTERM"), b.kill("SIGTERM")]);
  const sites = `select string_agg(left(site, 4), ' ' order by site) from coppice.session_sites where session_id = '${inFolder.id}'`;
  expect(await sql(sites)).toBe("host");
  await b.serve();
  api.model.script(calling({ name: "bash", args: { command: "true" } }), "Done.");
  await ask(api, { sessionId: inFolder.id, text: "go" });
  expect(await sql(sites)).toBe("home host");
  await api.client.call("deleteSession", { id: inFolder.id });
  expect(await sql(sites)).toBe("");
}, 180_000);
