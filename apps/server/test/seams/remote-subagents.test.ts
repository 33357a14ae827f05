// The machine is this one, reached through a real sshd.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { requireSandbox, requireSshServer, startSshServer } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { filesSession } from "../checkpoint-support.ts";
import { contains, experiment } from "../experiment-support.ts";
import { bash, fork, obey, outcomeOf, use } from "../fork-support.ts";
import { ask } from "../support.ts";
import { holderOf, newUser, teamProduct } from "../team-support.ts";

const delegating = (command: string) => use("delegate", { task: bash(command).text });

test("what a sub-agent writes on another machine can be undone, forked, tried again and shared", async (context) => {
  requireSshServer(context);
  await requireSandbox(context);
  const ssh = await startSshServer();
  onTestFinished(ssh.stop);
  const product = await teamProduct({ env: { COPPICE_MACHINE: "lab" } }, { machines: { lab: ssh.settings } });
  const { client } = product;
  obey(product);
  const { id: sessionId, root, restore, diff } = await filesSession(product);
  const there = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined);
  expect(root).toContain(ssh.settings.root);

  const first = await ask(product, { sessionId, ...bash("printf 1 > a") });
  const second = await ask(product, { sessionId, ...delegating("printf 2 > a; printf new > b; pwd") });
  const { childRunId } = second.events.find(({ type }) => type === "subagent");
  expect([there("a"), there("b")]).toEqual(["2", "new"]);
  expect((await diff({ from: first.leafId, to: second.leafId })).map(({ path }) => path)).toEqual(["a", "b"]);
  await restore({ entryId: first.leafId });
  expect([there("a"), there("b")]).toEqual(["1", undefined]);
  rmSync(root, { recursive: true });
  await restore({ entryId: second.leafId });
  expect([there("a"), there("b")]).toEqual(["2", "new"]);
  const retried = await client.call("retryRun", { id: childRunId, body: {} });
  expect([(await outcomeOf(product, retried.runId)).status, there("a")]).toEqual(["completed", "2"]);

  const { runs } = await fork(product, {
    sessionId,
    variants: ["x", "y"].map((text) => delegating(`printf ${text} >> a; pwd`)),
  });
  expect([runs.map(({ status }) => status), there("a")]).toEqual([["completed", "completed"], "2"]);
  await restore({ entryId: runs[1].leafId });
  expect(there("a")).toBe("2y");

  const { trials } = await experiment(client, {
    cases: [{ sessionId, parentId: second.leafId, ...delegating("printf t >> a; pwd") }],
    graders: [{ type: "command", value: "pwd; test $(cat a) = 2t" }],
  });
  expect([trials[0].outcome, there("a")]).toEqual(["passed", "2y"]);

  const user = await newUser(product);
  const given = { cases: [{ ...delegating("cat a"), files: { a: "theirs" } }], graders: contains("theirs") };
  expect((await experiment(user, given)).trials).toMatchObject([{ outcome: "passed" }]);
  await expect(experiment(user, { ...given, machine: "local" })).rejects.toThrow("runs no user's commands");

  ssh.setNetwork("cut");
  for (const id of [sessionId, trials[0].sessionId]) {
    const reader = holderOf(product, (await client.call("createShare", { id, body: {} })).token);
    const { text } = await reader.send("GET", `/api/sessions/${id}/export?format=html`);
    expect(text).toContain("The sub-agent's steps");
    expect(text).not.toContain(ssh.settings.root);
  }
}, 120_000);
