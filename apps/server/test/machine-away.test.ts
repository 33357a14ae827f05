// A machine that is silent, or that the server has yet to reach. It is this one, behind a real sshd.
import { calling, Product, pausing, requireSandbox, requireSshServer, startSshServer } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { ask, raw, take } from "./support.ts";
import { eventually } from "./tool-support.ts";

async function withLab(context, settings = {}) {
  requireSshServer(context);
  await requireSandbox(context);
  // The link is slow, so that a call is still under way when the test hears of its start.
  const ssh = await startSshServer({ delayMs: 100 });
  const product = await Product.start({
    home: { "coppice.json": JSON.stringify({ machines: { lab: { ...ssh.settings, ...settings } } }) },
    env: { COPPICE_MACHINE: "lab" },
  });
  onTestFinished(() => product.dispose().then(ssh.stop));
  return { ssh, product };
}

test("a server that has not reached a machine masks its folder below ~, also in a reply's pieces", async (context) => {
  const { ssh, product } = await withLab(context, { root: "~/work" });
  const { sessionId: id } = await ask(product, { text: "go" });
  const { folder } = await product.client.call("sessionOverview", { id });
  product.model.script((reply) => {
    for (const piece of `See ${folder}/a.txt now`.match(/.{1,7}/g)) reply.text(piece);
    reply.finish();
  });
  const { runId } = await ask(product, { sessionId: id, text: "where?" });
  ssh.setNetwork("cut");
  await product.kill("SIGTERM");
  await product.serve();

  const { token } = await product.client.call("createShare", { id, body: {} });
  const read = async (path: string) =>
    (await raw(product, path, { headers: { authorization: `Bearer ${token}` } })).text;
  const masked = `See /coppice/workspace/a.txt now`;
  expect(await read(`/api/sessions/${id}`)).toContain(masked);
  const events = await read(`/api/runs/${runId}/events`);
  expect([...events.matchAll(/"delta":"(.*?)"/g)].map(([, delta]) => delta).join("")).toBe(masked);
}, 120_000);

test("a run is cancelled before its silent link is given up, in a call's check and in a write", async (context) => {
  const { ssh, product } = await withLab(context);
  const { client, model } = product;
  const state = async () => (await client.call("listMachines", {})).machines[0].state;
  const writing = calling({ name: "write_file", args: { path: "a", content: "a" } });
  const { sessionId } = await client.call("createSession", { body: {} });
  async function cancelAndMend(id: string) {
    await client.call("cancelRun", { id });
    expect([(await client.call("getRun", { id })).status, await state()]).toEqual(["cancelled", "ready"]);
    ssh.setNetwork("cut");
    await eventually(state).toBe("unreachable");
    ssh.setNetwork("up");
    await eventually(state).toBe("ready");
  }

  model.script((reply) => {
    ssh.setNetwork("silent");
    writing(reply);
  });
  const first = await client.call("startRun", { body: { text: "go", sessionId } });
  let messages = 0;
  await take(client.follow(first.runId), ({ type }) => type === "message_end" && ++messages === 2);
  await cancelAndMend(first.runId);

  model.script(writing, pausing("").step);
  const { runId: id } = await client.call("startRun", { body: { text: "again", sessionId } });
  await take(client.follow(id), ({ type }) => type === "tool_execution_start");
  ssh.setNetwork("silent");
  await cancelAndMend(id);
}, 120_000);
