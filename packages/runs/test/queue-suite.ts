import { expect, test, vi } from "vitest";
import { type RunQueue, whenOver } from "../src/queue/queue.ts";

const job = (sessionId, ...names) => ({
  sessionId,
  parentId: null,
  kind: { type: "answer" },
  runs: names.map((name) => ({ runId: `${sessionId}.${name}`, settings: { temperature: 0.5 } })),
});

/** What every `RunQueue` must do. `makeQueue` gives an empty one. */
export function queueSuite(makeQueue: () => Promise<RunQueue>): void {
  /** With a worker that starts each run, and leaves the rest to the test. */
  async function working() {
    const queue = await makeQueue();
    const [jobs, leases, received] = [[], new Map(), []];
    queue.work(async (taken, held) => {
      jobs.push(taken);
      for (const [index, { runId }] of taken.runs.entries()) {
        held[index].start(async (message) => received.push([runId, message]) > 0 && message.type !== "approval");
        leases.set(runId, held[index]);
      }
    });
    const add = async (added) => {
      await queue.add(added);
      await expect.poll(() => leases.has(added.runs.at(-1).runId)).toBe(true);
    };
    return { queue, add, jobs, leases, received };
  }

  test("a job reaches the worker whole, and its runs are active until they are released", async () => {
    const { queue, add, jobs, leases } = await working();
    await add(job("s", "a", "b"));
    await add(job("t", "c"));
    expect(jobs).toEqual([job("s", "a", "b"), job("t", "c")]);
    leases.get("s.a").setStatus("waiting");
    leases.get("s.b").release();
    await expect.poll(() => queue.active("s")).toEqual([{ runId: "s.a", sessionId: "s", status: "waiting" }]);
    expect((await queue.active()).map(({ runId }) => runId).sort()).toEqual(["s.a", "t.c"]);
  });

  test("a session has one job at a time, also of jobs that are added at once", async () => {
    const { queue, add, jobs, leases } = await working();
    const outcomes = await Promise.allSettled(["a", "b", "c"].map((name) => add(job("s", name))));
    expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["session_busy", "session_busy"]);
    const [[runId, lease]] = leases;
    lease.release();
    await whenOver(queue, runId);
    await add(job("s", "d"));
    expect(jobs).toHaveLength(2);
  });

  test("runs that are driven from here go on beside a job and each other, and keep a new job out", async () => {
    const { queue, add, leases } = await working();
    await add(job("s", "a"));
    const own = [await queue.lease("s.b"), await queue.lease("s.c")];
    own[0].start(async ({ type }) => type === "cancel");
    leases.get("s.a").release();
    await expect.poll(async () => (await queue.active("s")).map(({ runId }) => runId).sort()).toEqual(["s.b", "s.c"]);
    expect(await queue.send("s.b", { type: "cancel" })).toBe(true);
    await expect(queue.add(job("s", "d"))).rejects.toMatchObject({ code: "session_busy" });
    for (const lease of own) lease.release();
    await expect.poll(() => queue.active("s")).toEqual([]);
  });

  test("a message reaches its own run, and the sender learns whether it was taken", async () => {
    const { queue, add, leases, received } = await working();
    await add(job("s", "a", "b"));
    const [steer, approval] = [
      { type: "steer", text: "left" },
      { type: "approval", toolCallId: "c", answer: { decision: "deny" } },
    ];
    expect([await queue.send("s.b", steer), await queue.send("s.a", approval)]).toEqual([true, false]);
    leases.get("s.b").release();
    await whenOver(queue, "s.b");
    expect([await queue.send("s.b", steer), await queue.send("s.unknown", steer)]).toEqual([false, false]);
    expect(received).toEqual([
      ["s.b", steer],
      ["s.a", approval],
    ]);
  });

  test("a watcher hears of progress and of the end, until it stops, and at once of a run that is over", async () => {
    const { queue, add, leases } = await working();
    await add(job("s", "a"));
    const [stays, leaves] = [vi.fn(), vi.fn()];
    queue.watch("s.a", stays);
    queue.watch("s.a", leaves)();
    leases.get("s.a").progress();
    await expect.poll(() => stays.mock.lastCall).toEqual([false]);
    leases.get("s.a").release();
    await expect.poll(() => stays.mock.lastCall).toEqual([true]);
    await whenOver(queue, "s.a");
    expect(leaves).not.toHaveBeenCalled();
  });

  test("work under one name takes turns, also after a failure, and a wait can be given up", async () => {
    const queue = await makeQueue();
    const [order, givenUp] = [[], new AbortController()];
    let fail: (error: Error) => void;
    const first = queue.exclusively("a", () => new Promise((_, reject) => (fail = reject)));
    const second = queue.exclusively("a", async () => order.push("given up"), givenUp.signal);
    const third = queue.exclusively("a", async (lost) => order.push(["third", lost.aborted]));
    await queue.exclusively("b", async () => order.push("other name"));
    givenUp.abort();
    await expect(second).rejects.toThrow();
    await expect.poll(() => fail).toBeDefined();
    order.push("first");
    fail(new Error("Failed."));
    await expect(first).rejects.toThrow("Failed.");
    await third;
    expect(order).toEqual(["other name", "first", ["third", false]]);
  });

  test("subscribers hear of each run's start and end, and of what is published", async () => {
    const { queue, add, leases } = await working();
    const [heard, left] = [[], vi.fn()];
    queue.subscribe(({ type }) => heard.push(type));
    queue.subscribe(left)();
    await add(job("s", "a"));
    leases.get("s.a").release();
    await expect.poll(() => heard).toHaveLength(3);
    queue.publish({ type: "tools_changed" });
    await expect.poll(() => heard).toEqual(["run_started", "session_changed", "session_changed", "tools_changed"]);
    expect(left).not.toHaveBeenCalled();
  });
}
