import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesSession } from "./checkpoint-support.ts";
import { sent } from "./long-run-support.ts";
import { ask, eventsOf, sessionOf, sharedProduct } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const inSessions = (...path: string[]) => join(product.home, "sessions", ...path);

/** Changes a file while no server runs. Gives a check that the damaged bytes are still there. */
async function damage(path: string, change: (text: string) => string) {
  await product.kill();
  const damaged = change(readFileSync(path, "utf8"));
  expect(damaged).not.toBe(readFileSync(path, "utf8"));
  writeFileSync(path, damaged);
  await product.serve();
  return () => expect(readFileSync(path, "utf8").slice(0, damaged.length)).toBe(damaged);
}

test("a session with a damaged header is listed, opens with a warning, and goes on", async () => {
  const { sessionId, entries } = await ask(product, { text: "first words" });
  const expectKept = await damage(product.logPath(sessionId), (text) => `\0\0\0${text.slice(20)}`);
  expect((await client.call("listSessions")).sessions).toMatchObject([{ id: sessionId, title: "first words" }]);
  const session = await sessionOf(product, sessionId);
  expect([session.entries, session.warnings?.[0]]).toEqual([entries, expect.stringContaining("header")]);
  expect((await ask(product, { text: "more", sessionId })).entries).toHaveLength(4);
  expectKept();
});

test.each([
  ["one line", (text: string) => text.replace(/^.*"turn_start".*$/m, "\0\0\0")],
  ["its second half", (text: string) => text.slice(0, text.length / 2)],
  ["all", (text: string) => "\0".repeat(text.length)],
])("a journal that has lost %s still replays every entry and the end", async (_, change) => {
  const { sessionId, runId, entries } = await ask(product, { text: "go" });
  const expectKept = await damage(inSessions(sessionId, "runs", `${runId}.jsonl`), change);
  const events = await eventsOf(product, runId);
  expect(events.flatMap((event) => ("entryId" in event ? event.entryId : []))).toEqual(entries.map(({ id }) => id));
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "completed", answer: "ok" });
  expect((await ask(product, { text: "more", sessionId })).status).toBe("completed");
  expectKept();
});

test("a damaged fragment of a stored request costs no later request", async () => {
  const { sessionId } = await ask(product, { text: "first words" });
  const expectKept = await damage(inSessions(sessionId, "requests.jsonl"), (text) => text.replace("first ", '"'));
  const { runId } = await ask(product, { text: "more", sessionId });
  expect(sent(model.lastRequest)).toContain("first words");
  expect((await client.call("runRequests", { id: runId })).requests).toMatchObject([{ body: model.lastRequest }]);
  expectKept();
});

test("a restore that needs a damaged copy is refused and changes nothing, and the session goes on", async () => {
  const { root, write, restore } = await filesSession(product);
  const entryId = await write("a", "the first");
  await write("b", "other");
  await write("a", "the second");
  const hash = createHash("sha256").update("the first").digest("hex");
  const expectKept = await damage(inSessions(".checkpoints", hash.slice(0, 2), hash.slice(2)), () => "the fir\0\0");
  await expect(restore({ entryId })).rejects.toMatchObject({ message: expect.stringMatching(/copy of a .* damaged/) });
  expect([readdirSync(root), readFileSync(join(root, "a"), "utf8")]).toEqual([["a", "b"], "the second"]);
  await write("c", "more");
  await client.call("collectGarbage", {});
  expectKept();
});
