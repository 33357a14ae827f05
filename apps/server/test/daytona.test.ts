import { DAYTONA_KEY, DaytonaServer, type Product, requireSandbox, TEST_KEY } from "@coppice/testing";
import { beforeEach, expect, test } from "vitest";
import { bash, fileOf, fork, obey, outcomeOf, use, write } from "./fork-support.ts";
import { ask, ownProduct } from "./support.ts";
import { eventually, newSession } from "./tool-support.ts";

let daytona: DaytonaServer;
beforeEach(async () => {
  daytona = await DaytonaServer.start();
  return () => daytona.close();
});

async function productOnDaytona(env = {}) {
  const cloud = { ...daytona.settings, sandbox: { env: ["DAYTONA_API_KEY", "OPENAI_API_KEY", "PLAIN"] } };
  const product = await ownProduct({
    home: { "coppice.json": JSON.stringify({ machines: { cloud } }) },
    env: { COPPICE_MACHINE: "cloud", DAYTONA_API_KEY: DAYTONA_KEY, PLAIN: "given", ...env },
  });
  obey(product);
  return product;
}

const states = () => daytona.sandboxes.map(({ state }) => state);
const statusOf = async ({ client }: Product, id: string) => (await client.call("sessionOverview", { id })).machine;

test("a session has one sandbox from its first use to its deletion, through forks, crashes and a loss", async (context) => {
  await requireSandbox(context);
  const product = await productOnDaytona();
  await expect(product.client.call("createSession", { body: { workspace: "/srv" } })).rejects.toThrow("no folder");
  const sessionId = await newSession(product);
  const answerTo = async (prompt: object) => (await ask(product, { sessionId, ...prompt })).answer;
  expect([await statusOf(product, sessionId), daytona.requests]).toMatchObject([{ state: "idle" }, []]);

  expect(await answerTo(bash("echo one > a.txt; echo $PLAIN:$DAYTONA_API_KEY:$OPENAI_API_KEY:"))).toContain("given:::");
  expect(await statusOf(product, sessionId)).toEqual({ name: "cloud", state: "ready", hasSandbox: true });
  const { runs } = await fork(product, {
    sessionId,
    variants: [bash("echo fork >> a.txt; cat a.txt"), { text: "hi" }],
  });
  expect(runs[0].answer).toContain("one\nfork");
  expect(await answerTo(use("delegate", { task: use("read_file", { path: "a.txt" }).text }))).toContain("one");
  const [first] = daytona.sandboxes;

  await product.restart();
  expect(await answerTo(bash("cat a.txt; echo two > b.txt"))).toContain("one");
  expect(daytona.sandboxes).toEqual([first]);
  daytona.delete(first);
  await eventually(() => statusOf(product, sessionId)).toMatchObject({ state: "idle" });
  expect(await answerTo(bash("cat a.txt b.txt"))).toMatch(/one\ntwo[\s\S]*made again from the last checkpoint/);
  for (const key of [DAYTONA_KEY, TEST_KEY]) expect(JSON.stringify(daytona.requests)).not.toContain(key);

  const cases = [{ ...bash("echo tried"), graders: [{ type: "contains", value: "tried" }] }];
  const { experimentId: id } = await product.client.call("startExperiment", {
    body: { cases, variants: [{ name: "only" }] },
  });
  const experiment = () => product.client.call("getExperiment", { id, query: {} });
  await eventually(experiment).toMatchObject({ status: "completed", trials: [{ outcome: "passed" }] });
  await eventually(states).toEqual(["started"]);

  await product.kill("SIGTERM");
  await eventually(states).toEqual(["stopped"]);
  await product.serve();
  await product.client.call("deleteSession", { id: sessionId });
  await eventually(states).toEqual([]);
});

test("a sandbox idles out while a run waits, and the run goes on in it", async () => {
  const product = await productOnDaytona({ COPPICE_SANDBOX_IDLE_SECONDS: "1", COPPICE_PERMISSIONS: "ask" });
  const { client } = product;
  const { runId: id, sessionId } = await client.call("startRun", { body: { sessionId: "new", ...write("a", "1") } });
  const look = async () => [(await client.call("getRun", { id })).status, ...states()];
  await eventually(look).toEqual(["waiting", "stopped"]);
  const requests = daytona.requests.filter(({ call }) => !call.startsWith("GET")).length;
  expect(await statusOf(product, sessionId)).toMatchObject({ state: "idle" });
  expect(daytona.requests.filter(({ call }) => !call.startsWith("GET"))).toHaveLength(requests);
  await client.call("answerApproval", { id, toolCallId: "call_0", body: { decision: "allow" } });
  expect((await outcomeOf(product, id)).status).toBe("completed");
  daytona.delete(daytona.sandboxes[0]);
  await eventually(async () => (await statusOf(product, sessionId))?.state).not.toBe("ready");
  expect(await fileOf(product, sessionId, "a")).toBe("1");
});

test("a sandbox that Coppice died before it heard of goes with its session, though Daytona is away at the time", async () => {
  const product = await productOnDaytona();
  const sessionId = await newSession(product);
  const labels = { "coppice.installation": "another", "coppice.session": sessionId };
  const theirs = daytona.add({ name: `coppice-another-${sessionId}`, labels });
  daytona.beforeAnswer = (call) => call === "POST /api/sandbox" && product.kill();
  await expect(ask(product, { sessionId, text: "hello" })).rejects.toThrow();
  await product.restart();
  expect(daytona.sandboxes).toHaveLength(2);

  daytona.isAway = true;
  await expect(ask(product, { sessionId, text: "hello" })).rejects.toThrow(/"cloud".*Daytona answered 503/);
  await product.client.call("deleteSession", { id: sessionId });
  await product.kill();
  daytona.isAway = false;
  await product.serve();
  await eventually(() => daytona.sandboxes).toEqual([theirs]);
});
