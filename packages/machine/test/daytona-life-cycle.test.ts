import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DaytonaServer, freePort } from "@coppice/testing";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import type { Command, Workspace } from "../src/index.ts";
import { startDaytona } from "./daytona-support.ts";
import { scratch } from "./scratch.ts";

let daytona: DaytonaServer;
beforeEach(async () => {
  daytona = await DaytonaServer.start();
  return () => daytona.close();
});
afterEach(() => void vi.useRealTimers());

const ONE = { id: "one" };
const signal = new AbortController().signal;
const run = async (workspace: Workspace, text: string, more?: Partial<Command>) =>
  (await workspace.sandbox()).run({ text, timeoutSeconds: 50, signal, ...more });
const eventually = <Value>(read: () => Value) => expect.poll(read);
const states = () => daytona.sandboxes.map(({ state }) => state);
const countOf = (ending: string) => daytona.requests.filter(({ call }) => call.endsWith(ending)).length;

test("a test leaves no sandbox, and each failure names the machine and its cause", async () => {
  const testing = (options = {}) => startDaytona(daytona, options).machine.test();
  const fails = (options: object, cause: string) =>
    expect(testing(options)).rejects.toThrow(`The machine "faraway" cannot be reached: ${cause}`);
  const bare = scratch();
  symlinkSync(process.execPath, join(bare, "it's node"));
  Object.assign(daytona.snapshots, { bare });
  const [oldNode, asOld] = [join(bare, "old-node"), join(bare, "as-old.cjs")];
  writeFileSync(
    asOld,
    `delete require("crypto").hash; delete URL.parse;
    Object.defineProperty(process.versions, "node", { value: "18.20.0" });`,
  );
  writeFileSync(oldNode, `#!/bin/sh\nNODE_OPTIONS='-r "${asOld}"' exec "${process.execPath}" "$@"`, { mode: 0o755 });

  await fails({ apiKey: undefined }, "DAYTONA_API_KEY is not set");
  await fails({ apiKey: "dtn_wrong" }, "Daytona does not accept DAYTONA_API_KEY");
  await fails({ snapshot: "none" }, "Daytona answered 400: Snapshot none not found");
  await fails({ snapshot: "bare" }, "its snapshot has no Node.js");
  await fails({ node: oldNode }, "it has Node.js 18.20.0. Install 20.19 or newer");
  daytona.quota = 0;
  await fails({}, "Daytona answered 400: Total CPU limit exceeded");
  daytona.quota = 1;
  const { system, lacks } = await testing({ snapshot: "bare", node: join(bare, "it's node") });
  expect([system, lacks[0]]).toEqual([expect.stringContaining("no sandbox"), expect.stringContaining("asks first")]);
  expect(daytona.sandboxes).toEqual([]);
  // So it also goes if Coppice crashes meanwhile.
  const made = daytona.requests.filter(({ call }) => call === "POST /api/sandbox").at(-1);
  expect(JSON.parse(made?.body ?? "")).toMatchObject({ public: false, autoStopInterval: 5, autoDeleteInterval: 0 });
  const apiUrl = `http://127.0.0.1:${await freePort()}`;
  await fails({ apiUrl }, `${apiUrl} does not answer`);
});

test("a sandbox is stopped when idle, but not under a command, a copy or another server's link", async () => {
  const { machine } = startDaytona(daytona, { idleSeconds: 0.3 });
  const workspace = await machine.open(ONE);
  const copy = await machine.copy(ONE, { leftOut: [] });
  // Another session's sandbox idles out meanwhile, so this one has had the time to.
  await machine.open({ id: "two" });
  await eventually(states).toEqual(["started", "stopped"]);
  expect((await run(copy, "echo kept")).output).toBe("kept\n");
  await copy.remove();
  expect((await run(workspace, "sleep 1; echo long | tee file")).output).toBe("long\n");
  const port = await freePort();
  const text = `node -e 'net.createServer((each) => each.destroy()).listen(${port}, "127.0.0.1")'`;
  await (await workspace.sandbox()).start({ text, port, signal });
  daytona.changeMs = 600;
  // The stops are not counted, since a slow machine leaves time for one between any two steps.
  await eventually(() => daytona.sandboxes[0].desiredState).toBe("stopped");
  expect([machine.statusOf(ONE).state, await machine.find(ONE)]).toEqual(["idle", undefined]);

  const other = await startDaytona(daytona, { origin: "other" }).machine.open(ONE);
  expect((await run(workspace, "cat file")).output).toBe("long\n");
  const before = countOf("/stop");
  await machine.close();
  expect([(await run(other, "cat file")).output, countOf("/stop")]).toEqual(["long\n", before]);
});

test("a sandbox that another server has started again is used, though this one never saw it stopped", async () => {
  const { machine } = startDaytona(daytona, { idleSeconds: 0.3 });
  daytona.beforeAnswer = (call) =>
    call.endsWith("/stop") && Object.assign(daytona.sandboxes[0], { state: "started", desiredState: "started" });
  const workspace = await machine.open(ONE);
  await eventually(() => countOf("/stop")).toBeGreaterThan(0);
  expect((await run(workspace, "echo back")).output).toBe("back\n");
});

test("two servers make one sandbox, and a deleted session's is not made again", async () => {
  let [hasSession, askedCount] = [true, 0];
  // A server asks this once it has found no sandbox, so neither makes one before both have looked.
  const ask = async () => {
    askedCount++;
    await vi.waitUntil(() => askedCount > 1, 30_000);
    return hasSession;
  };
  const [first, second] = ["first", "second"].map(
    (origin) => startDaytona(daytona, { origin, hasSession: ask }).machine,
  );
  daytona.changeMs = 300;
  const [, workspace] = await Promise.all([first.open(ONE), second.open(ONE)]);
  expect([countOf("POST /api/sandbox"), states()]).toEqual([2, ["started"]]);
  await first.discard(ONE);
  hasSession = false;
  await eventually(() => second.statusOf(ONE).state).toBe("idle");
  await expect(run(workspace, "true")).rejects.toThrow("the session has been deleted");
  expect(second.statusOf(ONE)).toMatchObject({ state: "unreachable", problem: expect.stringContaining("deleted") });

  hasSession = true;
  const discarded = new Promise((resolve) => {
    daytona.beforeAnswer = (call) => call === "POST /api/sandbox" && resolve(first.discard(ONE));
  });
  await expect(first.open(ONE)).rejects.toThrow("faraway");
  await discarded;
  expect(daytona.sandboxes).toEqual([]);
});

test("someone else's sandbox is left alone, a broken one is replaced, and one with only a copy goes with it", async () => {
  const { machine } = startDaytona(daytona);
  const theirs = daytona.add({ name: "coppice-ours-one", labels: {} });
  await expect(machine.open(ONE)).rejects.toThrow("was not made by this Coppice");
  await machine.discard(ONE);
  expect(daytona.sandboxes).toEqual([theirs]);

  await eventually(states).toEqual(["started"]);
  const labels = { "coppice.installation": "ours", "coppice.session": "one" };
  Object.assign(theirs, { labels, state: "error", recoverable: true });
  await expect(machine.open(ONE)).rejects.toThrow("Recover or delete it");
  theirs.recoverable = false;
  const copy = await machine.copy(ONE, { leftOut: [] });
  expect([states(), daytona.sandboxes.includes(theirs)]).toEqual([["started"], false]);
  await copy.remove();
  expect(daytona.sandboxes).toEqual([]);
});

test("the relay lets no one in without its secret, and Daytona hears of activity only while there is a link", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  let refusal = "";
  daytona.beforeAnswer = async (call) => {
    const port = /\/ports\/(\d+)\//.exec(call)?.[1];
    if (port) refusal = String(await once(new WebSocket(`ws://127.0.0.1:${port}`), "error"));
  };
  const { machine } = startDaytona(daytona);
  const workspace = await machine.open(ONE);
  expect(refusal).toContain("403");
  // In steps, between which the link answers.
  for (let step = 0; step < 4; step++) {
    vi.advanceTimersByTime(15_000);
    await workspace.list(1);
  }
  await eventually(() => countOf("/last-activity")).toBe(1);
  await machine.close();
  vi.advanceTimersByTime(120_000);
  await machine.discard(ONE);
  expect(countOf("/last-activity")).toBe(1);
});
