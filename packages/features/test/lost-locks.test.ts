// A server freezes in the middle of work that it has a lock for, another does such work meanwhile, and the first wakes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { writeBundle } from "@coppice/formats/bundle";
import { LocalMachine } from "@coppice/machine";
import { Runs, Sessions } from "@coppice/runs";
import { newHeader, newSessionId, now } from "@coppice/session";
import { Database, PostgresStore, unavailable } from "@coppice/store/postgres";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { PostgresQueue } from "../../runs/src/queue/postgres/postgres-queue.ts";
import { sharePostgres } from "../../testing/src/database-servers.ts";
import { Experiments } from "../src/experiments/experiments.ts";
import { slotAt } from "../src/experiments/trials/slots.ts";
import { UNFINISHED_EXPERIMENTS } from "../src/experiments/unfinished.ts";
import { Imports } from "../src/imports/imports.ts";
import { MemorySet } from "../src/memory/memory-set.ts";
import { Keepers } from "../src/recording/keepers.ts";
import { Names } from "../src/recording/names.ts";
import { SessionFinder } from "../src/recording/session-finder.ts";
import { UploadDrafts } from "../src/uploads/drafts.ts";

const postgres = sharePostgres(afterAll);
let place: { url: string; sql(text: string): Promise<string> };
beforeEach(async (context) => {
  place = await (await postgres(context)).newDatabase();
});

async function server() {
  const database = await Database.open(place.url);
  const [store, queue] = [new PostgresStore(database), await PostgresQueue.open(database, 0)];
  const root = mkdtempSync(join(tmpdir(), "coppice-lost-locks-"));
  onTestFinished(async () => {
    await experiments.close();
    await queue.close();
    await database.close();
    rmSync(root, { recursive: true });
  });
  const machine = new LocalMachine(undefined, { sessionsFolder: root, hidden: [] });
  const [sessions, drafts] = [new Sessions(store, queue, machine), new UploadDrafts(join(root, "drafts"))];
  const runs = new Runs(store, queue, sessions);
  const experiments = new Experiments({
    ...{ store, queue, sessions, machine, runs },
    tools: { list: () => ({}), policyOf: () => ({}) },
    settings: { check() {} },
    models: { defaultModel: () => "demo" },
  });
  const states = { hold: () => new Set(), release() {} };
  return {
    ...{ database, store, queue, machine, sessions, experiments },
    finder: new SessionFinder(store, queue, sessions),
    memories: new MemorySet(store.documents, queue, {}),
    names: new Names(store.documents, queue, true),
    imports: new Imports({ store, queue, sessions, machine, drafts, states, cleanUp: async () => {} }),
  };
}

/** Ends each connection that has a lock of its own, and waits until it is gone. */
const loseLocks = () =>
  place.sql(`select pg_terminate_backend(pid, 60000) from pg_locks where locktype = 'advisory'
    and mode = 'ExclusiveLock' and database = (select oid from pg_database where datname = current_database())`);

/**
 * Holds back the next call of a method, or else its answer, until all locks have been lost and `meanwhile` is done.
 * Resolves then.
 */
function freezeIn(object, method, meanwhile, { isBefore = false } = {}) {
  const real = object[method].bind(object);
  return new Promise((wake) => {
    const spy = vi.spyOn(object, method).mockImplementation(async (...args) => {
      spy.mockRestore();
      const result = isBefore ? undefined : await real(...args);
      await loseLocks();
      await meanwhile();
      wake();
      return isBefore ? real(...args) : result;
    });
  });
}

const freezeBefore = (object, method, meanwhile) => freezeIn(object, method, meanwhile, { isBefore: true });

test("a lost lock changes hands only after the write that is under way, and the next write is done again", async () => {
  const stale = await server();
  const steps = [];
  await stale.queue.exclusively("a", async (lost, hold) => {
    if (steps.length) return steps.push("again");
    let next: Promise<unknown>;
    await stale.database.transaction(async (query) => {
      await query("set local idle_in_transaction_session_timeout = 0");
      await hold.confirm(query);
      await loseLocks();
      const { queue } = await server();
      next = queue.exclusively("a", async () => steps.push("other"));
      // By the end of this, it has tried for the first lock.
      await queue.exclusively("b", async () => undefined);
      steps.push("write");
    });
    await next;
    await stale.store.documents.put("late", "late", {}, hold).finally(() => steps.push(lost.aborted));
  });
  expect([steps, await stale.store.documents.ids("late")]).toEqual([["write", "other", true, "again"], []]);
});

const plan = {
  name: "a",
  cases: [{ id: "1", text: "go" }],
  variants: [{ name: "a" }],
  sources: [],
  defaultModel: "demo",
};
const unfinished = ({ store }) => store.documents.ids(UNFINISHED_EXPERIMENTS);

/** Stores an experiment that is listed as unfinished. */
async function experimentIn({ store }, ...records) {
  const [id, timestamp] = [newSessionId(), now()];
  const log = [{ type: "experiment", plan }, ...records].map((record) => ({ ...record, timestamp }));
  await store.create(newHeader({ id, createdAt: timestamp }), log);
  await store.documents.put(UNFINISHED_EXPERIMENTS, id, {});
  return id;
}

test("a woken driver does not delete the trial that the next driver has begun", async () => {
  const [stale, other] = [await server(), await server()];
  const id = await experimentIn(stale);
  const { sessionId } = slotAt(id, plan, 0, 0, 1);
  await stale.store.create(newHeader({ id: sessionId, createdAt: now(), partOf: id }));
  const runCount = async () => (await other.store.read(sessionId)).state.runs.size;
  const woken = freezeIn(stale.machine, "discard", async () => {
    await other.experiments.resume(id);
    await expect.poll(runCount).toBe(1);
  });
  await stale.experiments.resume(id);
  await woken;
  await stale.experiments.close();
  expect(await runCount()).toBe(1);
});

test.for(["unlists", "regrades"])(
  "an experiment that is graded again stays listed if the server that %s it freezes",
  async (frozen) => {
    const [unlisting, regrading] = [await server(), await server()];
    const id = await experimentIn(unlisting, { type: "experiment_end", status: "completed" });
    // So that no driver ends it.
    await regrading.experiments.close();
    const unlist = () => unlisting.experiments.resume(id);
    const regrade = () => regrading.experiments.regrade(id, { graders: [] });
    if (frozen === "unlists") freezeBefore(unlisting.store.documents, "delete", regrade);
    else freezeIn(regrading.store.documents, "put", unlist);
    await (frozen === "unlists" ? unlist() : regrade());
    const { round } = (await unlisting.store.read(id)).state.experiment;
    expect([round, await unfinished(unlisting)]).toEqual([1, [id]]);
  },
);

test("an experiment that a woken server goes on to create is listed", async () => {
  const [stale, other] = [await server(), await server()];
  await stale.experiments.close();
  freezeIn(stale.store.documents, "put", async () => other.experiments.resume((await unfinished(other))[0]));
  const { experimentId } = await stale.experiments.start({ cases: plan.cases, variants: plan.variants });
  expect(await unfinished(other)).toEqual([experimentId]);
});

test("a woken server finds the memories that were added while it was frozen", async () => {
  const [stale, other] = [await server(), await server()];
  const add = ({ memories }, text) => memories.add({ id: memories.newId(), text });
  freezeIn(stale.store.documents, "put", () => add(other, "other"));
  await add(stale, "stale");
  for (const { memories } of [stale, other]) await memories.refresh();
  expect([stale.memories.size, other.memories.size]).toEqual([2, 2]);
});

test("a woken server does not bring back a recording's name that was withdrawn", async () => {
  const [stale, other] = [await server(), await server()];
  const name = await stale.names.resolve(await stale.names.mint({ name: "agent", hasCheckpoints: false }));
  const count = () => stale.names.note(name, (report) => report.requests++);
  const reports = [];
  await count();
  freezeIn(stale.store.documents, "get", async () => reports.push(await other.names.withdraw(name.given)));
  await count();
  expect(reports).toMatchObject([{ requests: 1 }]);
  await expect(other.names.resolve(name.given)).rejects.toMatchObject({ code: "unauthorized" });
});

test("a recording's report counts each request once, whether a server froze or lost a write's answer", async () => {
  const [stale, other] = [await server(), await server()];
  const name = await stale.names.resolve(await stale.names.mint({ name: "agent", hasCheckpoints: false }));
  const count = ({ names }) => names.note(name, (report) => report.requests++);
  freezeIn(stale.store.documents, "get", () => count(other));
  await count(stale);
  expect((await other.names.resolve(name.given)).report.requests).toBe(2);
  freezeIn(stale.database, "transaction", () => Promise.reject(unavailable()));
  await count(stale);
  expect((await other.names.withdraw(name.given)).requests).toBe(3);
});

test("a woken server gives no second session the key that it found free", async () => {
  const [stale, other] = [await server(), await server()];
  const find = ({ finder }) => finder.find({ name: "agent" }, { isWorthRecording: true });
  freezeIn(stale.store, "list", () => find(other));
  const id = await find(stale);
  expect(await place.sql("select id from coppice.sessions")).toBe(id);
});

/** Imports a ChatGPT export, with a conversation of each length. */
function bringIn({ imports }, ...lengths) {
  const node = (_, n) => {
    const message = {
      author: { role: n % 2 ? "assistant" : "user" },
      content: { content_type: "text", parts: ["hi"] },
    };
    return [`m${n}`, { id: `m${n}`, parent: n ? `m${n - 1}` : null, message }];
  };
  const conversations = lengths.map((length, index) => ({
    conversation_id: `chat-${index}`,
    current_node: `m${length - 1}`,
    mapping: Object.fromEntries(Array.from({ length }, node)),
  }));
  return imports.importFile({ size: 0, bytes: [Buffer.from(JSON.stringify(conversations))] });
}

test("a woken server does not import again what another has imported meanwhile", async () => {
  const [stale, other] = [await server(), await server()];
  freezeIn(stale.store, "create", () => bringIn(other, 2, 2, 2));
  expect((await bringIn(stale, 2, 2, 2, 2)).counts).toMatchObject({ imported: 2, unchanged: 2 });
  expect(await place.sql("select count(*) from coppice.sessions")).toBe("4");
});

test("a woken server does not import a second time the conversation that it was about to store", async () => {
  const [stale, other] = [await server(), await server()];
  freezeBefore(stale.store, "create", () => bringIn(other, 2));
  expect((await bringIn(stale, 2, 2)).counts).toEqual({ imported: 1, unchanged: 1, skipped: 0, failed: 0 });
  expect(await place.sql("select count(*) from coppice.sessions")).toBe("2");
});

test.for([
  ["before", freezeBefore],
  ["after", freezeIn],
])("a bundle is imported once if a server freezes %s it makes the session", async ([, freeze]) => {
  const [stale, other] = [await server(), await server()];
  const lines = (...all) =>
    async function* () {
      yield all;
    };
  const log = lines(newHeader({ id: newSessionId(), createdAt: now() }));
  const sessions = [{ log, events: lines(), requests: lines() }];
  const bytes = [await buffer(writeBundle({ sessions, objects: new Map(), leftOut: [] }))];
  freeze(stale.store, "create", () => other.imports.importFile({ size: 0, bytes }));
  const report = await stale.imports.importFile({ size: 0, bytes });
  expect([await place.sql("select id from coppice.sessions"), report.counts.unchanged]).toEqual([
    report.sessions[0].id,
    1,
  ]);
});

test("a woken server does not add to a session what another has added meanwhile", async () => {
  const [stale, other] = [await server(), await server()];
  const [{ id }] = (await bringIn(stale, 2)).sessions;
  await stale.sessions.use(id, () => undefined);
  // With the session open, it asks this only just before it writes.
  freezeIn(stale.queue, "active", () => bringIn(other, 4));
  const failure = await bringIn(stale, 4).catch(({ code }) => code);
  const { entries, warnings } = (await other.store.read(id)).state;
  expect([entries.length, warnings, failure]).toEqual([4, [], "unavailable"]);
});

test("after an outage a recording stays with its keeper, though another server is back first", async () => {
  const [one, other] = await Promise.all([server(), server()]);
  const [keeper, rival] = [one, other].map(({ queue }) => new Keepers(queue, async () => {}));
  const kept = await keeper.enter("s");
  const [ofOne, ofOther] = [one, other].map(({ queue }) => queue.exclusively.bind(queue));
  const rivalHasAsked = new Promise((resolve) =>
    vi.spyOn(other.queue, "exclusively").mockImplementation((...args) => ofOther(...args).finally(resolve)),
  );
  vi.spyOn(one.queue, "exclusively").mockImplementation((...args) => rivalHasAsked.then(() => ofOne(...args)));
  expect(other.queue.reconnectedAt).toBeUndefined();
  await loseLocks();
  await expect.poll(() => other.queue.reconnectedAt).toBeDefined();
  // The head start must not run out on a slow machine.
  vi.spyOn(other.queue, "reconnectedAt", "get").mockImplementation(() => performance.now());

  const { line } = await rival.enter("s");
  expect(line).toBeDefined();
  line.destroy();
  kept.leave();
});
