import { Database } from "@coppice/store/postgres";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { sharePostgres } from "../../testing/src/database-servers.ts";
import { PostgresQueue } from "../src/queue/postgres/postgres-queue.ts";
import { forgivingReleases, Tickets } from "../src/queue/postgres/tickets.ts";
import { queueSuite } from "./queue-suite.ts";

const postgres = sharePostgres(afterAll);
let place: { url: string; sql(text: string): Promise<string> };
beforeEach(async (context) => {
  place = await (await postgres(context)).newDatabase();
});

async function server() {
  const database = await Database.open(place.url);
  const queue = await PostgresQueue.open(database, 4);
  onTestFinished(() => queue.close().then(() => database.close()));
  return queue;
}

queueSuite(server);

test("more news than one NOTIFY holds reaches another server whole, which is told to read again after a break", async () => {
  const [one, other] = await Promise.all([server(), server()]);
  const heard = [];
  other.subscribe((news) => heard.push(news));
  const news = Array.from({ length: 2000 }, (_, n) => ({ type: "session_changed", sessionId: `会话-${n}` }));
  for (const each of [...news, ...news]) one.publish(each);
  await expect.poll(() => heard.length).toBe(news.length);
  expect(heard.splice(0)).toEqual(news);
  await place.sql(
    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
  );
  await expect.poll(() => heard).toEqual([{ type: "ready" }]);
});

test("of two servers only one does the work, and the other's turn comes when the first is gone", async () => {
  const [one, other] = await Promise.all([server(), server()]);
  const steps = [];
  const lead = (name) => (lost) =>
    new Promise((resolve) => {
      steps.push(name);
      lost.addEventListener("abort", resolve);
    });
  const first = one.exclusively("chat", lead("one"));
  await expect.poll(() => steps).toEqual(["one"]);
  void other.exclusively("chat", lead("other"));
  await other.exclusively("something else", async () => undefined);
  expect(steps).toEqual(["one"]);
  await one.close();
  await first;
  await expect.poll(() => steps).toEqual(["one", "other"]);
});

/** A server that has the run `s.a`, and takes every message for it. */
async function holder() {
  const queue = await server();
  const [lease, received] = [await queue.lease("s.a"), []];
  await lease.start(async ({ type }) => received.push(type) > 0);
  return { queue, lease, received };
}

test("a server that has not yet found its run taken leaves the run's messages to the server that has it", async () => {
  const stale = await holder();
  const other = await server();
  const lease = await other.lease("s.a");
  await place.sql(
    `insert into coppice.run_messages (id, run_id, body) values (gen_random_uuid(), 's.a', '{"type":"approval"}')`,
  );
  // The first server hears of this one at once, and the other does not listen yet.
  const steered = stale.queue.send("s.a", { type: "steer", messageId: "m", text: "left" });
  await expect.poll(() => place.sql("select count(*) from coppice.run_messages")).toBe("2");
  await stale.lease.start(async ({ type }) => stale.received.push(type) > 0);
  const received = [];
  await lease.start(async ({ type }) => received.push(type) > 0);
  expect(await steered).toBe(true);
  expect({ stale: stale.received, received }).toEqual({ stale: [], received: ["approval", "steer"] });
});

test("a run's start and status, which a crash of the database may take back, are written again", async () => {
  const { queue, lease, received } = await holder();
  lease.setStatus("waiting");
  const active = [{ runId: "s.a", sessionId: "s", status: "waiting" }];
  await expect.poll(() => queue.active("s")).toEqual(active);
  await place.sql(`update coppice.active_runs set status = 'starting', has_started = false;
    select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`);
  await expect.poll(() => queue.active("s")).toEqual(active);
  expect(await queue.send("s.a", { type: "approval", toolCallId: "call", answer: { decision: "allow" } })).toBe(true);
  expect(received).toEqual(["approval"]);
});

test("a sender that was frozen for longer than it would wait still learns that its message was refused", async () => {
  const queue = await server();
  const lease = await queue.lease("s.a");
  await lease.start(async () => false);
  const [{ database }, now] = [queue, performance.now.bind(performance)];
  const { patient } = database;
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(database, "patient").mockImplementation(async (text, values) => {
    if (!text.includes("select outcome") || vi.isMockFunction(performance.now)) return patient(text, values);
    // Its first look finds no outcome yet, and it freezes for a minute before it reads that.
    await expect.poll(() => place.sql("select outcome from coppice.run_messages")).toBe("false");
    vi.spyOn(performance, "now").mockImplementation(() => now() + 60_000);
    return [{ outcome: null, isActive: true }];
  });
  expect(await queue.send("s.a", { type: "steer", messageId: "m", text: "left" })).toBe(false);
});

test("a connection that Graphile releases twice goes back to the pool once", async () => {
  const database = await Database.open(place.url);
  onTestFinished(() => database.close());
  const release = await new Promise((resolve) =>
    forgivingReleases(database.pool).connect((_, __, done) => resolve(done)),
  );
  const idle = database.pool.idleCount;
  release();
  release();
  expect(database.pool.idleCount).toBe(idle + 1);
});

test("workers that lose their connections while they stop print no stack trace", async () => {
  const trace = vi.spyOn(console, "trace");
  onTestFinished(() => trace.mockRestore());
  const database = await Database.open(place.url);
  onTestFinished(() => database.close());
  const tickets = new Tickets(database, 2, []);
  await tickets.migrate();
  const holder = await database.connect();
  await holder.query("begin; set idle_in_transaction_session_timeout = 0; lock graphile_worker._private_jobs");
  tickets.take(async () => undefined);
  const waiting = "from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  await expect.poll(() => place.sql(`select count(*) >= 2 ${waiting}`)).toBe("t");
  const stopped = tickets.stop();
  await place.sql(`select pg_terminate_backend(pid) ${waiting}`);
  await holder.end();
  await stopped;
  expect(trace).not.toHaveBeenCalled();
});
