import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { REPOSITORY } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { contains, experiment } from "../experiment-support.ts";
import { ownProduct, raw } from "../support.ts";
import { newUser, teamProduct, traceSaying } from "../team-support.ts";
import { eventually } from "../tool-support.ts";

const example = (name: string) => join(REPOSITORY, "examples", name);

test("a user's recording gives cases of one request, and what cannot be tried is refused with its cause", async () => {
  const product = await teamProduct({ demo: true });
  const [user, other] = [await newUser(product), await newUser(product)];
  const asUser = { COPPICE_TOKEN: user.token, COPPICE_URL: product.url };
  await product.run(["record", "--demo", "--", "node", example("refund-agent.mjs")], asUser);
  await user.send("POST", "/v1/traces", traceSaying("traced"));
  const find = async (key: string) =>
    (await user.call("listSessions", {})).sessions.find((each) => each.key?.includes(key));
  await eventually(async () => (await find("trace:"))?.busy).toBe(false);
  const [recording, trace] = [(await find("record:")).id, (await find("trace:")).id];
  const caseAt = async (id: string, index: number, owner = user) => ({
    sessionId: id,
    parentId: (await owner.call("getSession", { id })).entries.at(index).id,
  });

  const cases = [await caseAt(recording, 0), await caseAt(recording, -2)];
  const { trials } = await experiment(user, { cases, graders: contains("No refund") });
  expect(trials).toMatchObject([
    { outcome: "failed", grades: [{ reason: expect.stringContaining("ended at its call of look_up_order") }] },
    { outcome: "passed" },
  ]);

  await expect(experiment(other, { cases })).rejects.toMatchObject({ status: 404 });
  await expect(experiment(user, { cases, variants: [{ name: "planned", plan: true }] })).rejects.toThrow(
    "cases.0.plan: a recorded agent's request has its own. Leave it out, or run the agent itself with `coppice eval`.",
  );
  await expect(experiment(user, { cases: [await caseAt(trace, 0)] })).rejects.toThrow(/No request.*`coppice eval`\.$/);
  const { token } = await user.call("createShare", { id: recording, body: {} });
  const copied = [await caseAt((await other.call("copyShare", { body: { token } })).sessionId, -2, other)];
  await expect(experiment(other, { cases: copied })).rejects.toThrow("a copy does not say where its requests went");
  const chosen = await experiment(other, { cases: copied, variants: [{ name: "demo", model: "demo" }] });
  expect(chosen.trials[0].answer).toContain("No refund");
  await expect(user.call("bisectRun", { id: trials[0].runId, body: { graders: contains("x") } })).rejects.toThrow(
    "Only the recorded agent itself",
  );
});

test("`coppice eval` with a command stops at once if the server's folders are on another host", async () => {
  const product = await ownProduct({ demo: true });
  const proxy = createServer(async (request, response) => {
    const body = request.method === "GET" ? undefined : await buffer(request);
    const headers = { "content-type": "application/json" };
    const answer = await raw(product, request.url, { method: request.method, headers, body }).catch(() => undefined);
    response
      .writeHead(answer?.status ?? 502, headers)
      .end(answer?.text.replaceAll(product.home, `${product.home}-there`));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  const evaluated = await product.run(["eval", example("refunds.yaml")], {
    COPPICE_URL: `http://127.0.0.1:${proxy.address().port}`,
  });
  expect(evaluated).toMatchObject({ code: 2, stderr: expect.stringContaining("Run this on the server's machine") });
  expect((await product.client.call("listExperiments", {})).experiments).toMatchObject([{ isRunning: false }]);
});
