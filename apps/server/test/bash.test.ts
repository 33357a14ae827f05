import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { calling, type Product, requireSandbox, TEST_KEY, writeFiles } from "@coppice/testing";
import { beforeEach, describe, expect, test } from "vitest";
import { ask, lastSent, ownProduct, take } from "./support.ts";

async function bash(product: Product, args: object, sessionId = "new") {
  product.model.script(calling({ name: "bash", args }), "done");
  const answer = await ask(product, { text: "go", sessionId });
  return { sessionId: answer.sessionId, result: lastSent(product)?.at(-1) };
}

describe("with a sandbox", () => {
  beforeEach((context) => requireSandbox(context));

  test("the model reads plain output, the exit code and what to ask for", async () => {
    const product = await ownProduct({ files: { ".git/HEAD": "" } });
    expect(await product.client.call("health")).toMatchObject({ sandbox: true });
    expect((await bash(product, { command: "printf '\\e[31mred\\e[0m'; exit 3" })).result).toBe("red\n[Exit code 3.]");
    expect((await bash(product, { command: "touch .git/new" })).result).toContain("set git: true");
    expect((await bash(product, { command: "true", network: true })).result).toContain("needs approval");
    expect((await bash(product, { command: "a\0b" })).result).toContain("NUL");
  });

  test("/tmp lasts across turns, and belongs to one session", async () => {
    const product = await ownProduct();
    const { sessionId } = await bash(product, { command: "echo mine > /tmp/mark" });
    expect((await bash(product, { command: "cat /tmp/mark" }, sessionId)).result).toBe("mine\n");
    expect((await bash(product, { command: "cat /tmp/mark" })).result).toContain("No such file");
  });

  test("a key that is printed in two parts is redacted in live output", async () => {
    const product = await ownProduct({ files: { key: TEST_KEY } });
    const command = "printf 'is '; head -c 9 key; until [ -e go ]; do sleep 0.02; done; tail -c +10 key; printf ' sk'";
    product.model.script(calling({ name: "bash", args: { command } }), "done");
    const { runId } = await product.client.call("startRun", { body: { text: "go" } });
    const stream = product.client.follow(runId, { maxTries: 1 });
    const early = await take(stream, ({ type }) => type === "tool_execution_update");
    writeFiles(product.folder, { go: "" });
    const events = [...early, ...(await take(stream))];
    const deltas = events.map((event) => (event.type === "tool_execution_update" ? event.delta : ""));
    expect(deltas.join("")).toBe("is [redacted] sk");
  });

  test("coppice.json passes on named variables", async () => {
    const home = { "coppice.json": '{"sandbox": {"env": ["GIVEN"]}}', ".env": "GIVEN=yes\nOTHER=no" };
    expect((await bash(await ownProduct({ home }), { command: "echo $GIVEN$OTHER" })).result).toBe("yes\n");
  });

  test.for(["SIGKILL", "SIGTERM", "a delete"] as const)("background processes end with %s", async (ending) => {
    const product = await ownProduct({ files: {} });
    const { sessionId } = await bash(product, { command: "mkfifo pipe; setsid sleep 600 > pipe &" });
    const reader = createReadStream(join(product.folder, "pipe"));
    await once(reader, "open");
    if (ending === "a delete") await product.client.call("deleteSession", { id: sessionId });
    else await product.kill(ending);
    // The pipe ends when its only writer has gone.
    expect(await text(reader)).toBe("");
  });

  test("a session is deleted with the read-only folders that its commands left", async () => {
    const product = await ownProduct();
    const command = "for d in . ~ /tmp; do mkdir -p $d/locked/inner; chmod 0 $d/locked; done";
    const { sessionId } = await bash(product, { command });
    await product.client.call("deleteSession", { id: sessionId });
    expect(existsSync(join(product.home, "sessions", sessionId))).toBe(false);
  });
});

test("with no sandbox the server says so, and a command runs only once it is allowed", async () => {
  const product = await ownProduct({ files: {}, env: { PATH: "/nowhere" } });
  expect(await product.client.call("health")).toMatchObject({ sandbox: false });
  const { sandbox } = await product.client.call("info");
  expect(sandbox).toEqual({ works: false, problem: expect.any(String), advice: expect.any(String) });

  product.model.script(calling({ name: "bash", id: "one", args: { command: 'echo "[$OPENAI_API_KEY]"' } }), "done");
  const { runId } = await product.client.call("startRun", { body: { text: "go" } });
  const stream = product.client.follow(runId, { maxTries: 1 });
  const asked = await take(stream, ({ type }) => type === "tool_permission");
  expect(asked.at(-1)).toMatchObject({ action: "ask", reason: expect.stringContaining("no sandbox") });
  await product.client.call("answerApproval", { id: runId, toolCallId: "one", body: { decision: "allow" } });
  await take(stream);
  expect(lastSent(product)?.at(-1)).toBe("[]\n");
});
