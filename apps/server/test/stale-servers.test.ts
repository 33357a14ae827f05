import { Cluster, calling, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ask, eventsOf } from "./support.ts";

const postgres = sharePostgres(afterAll);
const writing = (path) => calling({ name: "write_file", args: { path, content: path } });

test("a server that froze while it got a run ready does not take the files back when it wakes", async (context) => {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const cluster = await Cluster.start(url);
  onTestFinished(() => cluster.dispose());
  const { front, model } = cluster;
  const waitingFor = (event) => `from pg_stat_activity where wait_event = '${event}'`;
  const until = (event) => expect.poll(() => sql(`select count(*) ${waitingFor(event)}`)).not.toBe("0");
  const other = await cluster.add();
  model.script(writing("first"), "Done.", writing("second"));
  const { sessionId } = await ask(front, { text: "go", sessionId: "new" });
  await other.kill();

  // It stops where it fetches the workspace.
  const frozen = await cluster.add();
  sql("lock coppice.object_chunks; select pg_sleep(600)").catch(() => undefined);
  await until("PgSleep");
  const { runId } = await front.client.call("startRun", { body: { text: "go", sessionId } });
  await until("relation");
  frozen.server.process.kill("SIGSTOP");
  await sql(`select pg_cancel_backend(pid) ${waitingFor("PgSleep")}`);
  await other.serve();
  await eventsOf(front, runId);
  await other.kill();
  frozen.server.process.kill("SIGCONT");

  // This waits until it is done with the run.
  await frozen.client.call("branch", { body: { sessionId, leafId: "none" } }).catch(() => undefined);
  await frozen.kill("SIGTERM");
  const { files } = await front.client.call("listFiles", { id: sessionId, query: {} });
  expect(files.map(({ path }) => path)).toEqual(["first", "second"]);
}, 120_000);

test("a server whose first look at the queue fails, as when the database restarts just then, still takes runs", async (context) => {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const cluster = await Cluster.start(url);
  onTestFinished(() => cluster.dispose());
  await sql("create sequence tries; alter table graphile_worker._private_tasks add check (nextval('tries') > 1)");
  await cluster.add();
  await expect.poll(() => sql("select is_called from tries")).toBe("t");
  expect((await ask(cluster.front, { text: "go" })).answer).toBe("ok");
}, 60_000);
