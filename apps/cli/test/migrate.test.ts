import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { contentsOf, Product, REPOSITORY, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ask, eventsOf, ownProduct, raw, sessionOf, textsOf } from "../../server/test/support.ts";

const postgres = sharePostgres(afterAll);
const FIXTURE = join(REPOSITORY, "apps/server/test/fixtures/home-v1");

async function setUp(context) {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const env = { COPPICE_DATABASE_URL: url };
  const old = await Product.prepare();
  onTestFinished(() => old.dispose());
  return { old, env, sql, migrate: () => old.run(["migrate"], env) };
}

test("a home of format 1 reads the same from the database, and is left as it was", async (context) => {
  const { old, env, sql, migrate } = await setUp(context);
  cpSync(join(FIXTURE, "sessions"), join(old.home, "sessions"), { recursive: true });
  const before = contentsOf(old.home);
  const moved = await ownProduct({ env });

  // A copy that is cut leaves nothing of the session that it was at.
  await sql("alter table coppice.requests add constraint cut check (false)");
  expect([(await migrate()).code, await sql("select count(*) from coppice.sessions")]).toEqual([1, "0"]);
  await sql("alter table coppice.requests drop constraint cut");
  expect(await migrate()).toMatchObject({ code: 0, stdout: expect.stringContaining("sessions: 1 copied") });
  expect(await migrate()).toMatchObject({ code: 0, stdout: expect.stringContaining("sessions: 1 unchanged") });
  expect(contentsOf(old.home)).toEqual(before);

  const answers = Object.entries(JSON.parse(readFileSync(join(FIXTURE, "answers.json"), "utf8")));
  for (const [path, expected] of answers) {
    const { headers, text } = await raw(moved, path);
    const isStream = headers["content-type"].includes("event-stream");
    const answer = isStream
      ? [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json))
      : typeof expected === "string"
        ? text
        : JSON.parse(text);
    expect({ answer }, path).toMatchObject({ answer: expected });
  }
});

test("a second copy adds what the home has gained, and overwrites nothing that has gone on in the database", async (context) => {
  const { old, env, migrate } = await setUp(context);
  const say = async (product, text, sessionId = "new") => {
    product.model.script(`${text}!`);
    return ask(product, { text, sessionId });
  };
  const remember = (text) => old.client.call("addMemory", { body: { text } });
  const connect = (name) =>
    old.client.call("connectProvider", { name, body: { baseUrl: old.model.url, apiKey: "sk-0123456789abc" } });
  await old.serve();
  const ids = {};
  for (const name of ["grown", "ahead", "both", "deleted"]) ids[name] = (await say(old, name)).sessionId;
  const [edited, forgotten] = [await remember("edited"), await remember("forgotten")];
  await connect("removed");
  expect(await migrate()).toMatchObject({ code: 1, stderr: expect.stringContaining("server owns") });
  await old.kill();
  expect((await migrate()).code).toBe(0);

  const [moved] = await Promise.all([ownProduct({ env }), old.serve()]);
  const { runId } = await say(old, "at home", ids.grown);
  await say(old, "at home", ids.both);
  await old.client.call("deleteMemory", { id: forgotten.id });
  await connect("added");
  await old.kill();
  for (const name of ["ahead", "both"]) await say(moved, "there", ids[name]);
  await moved.client.call("deleteSession", { id: ids.deleted });
  await moved.client.call("editMemory", { id: edited.id, body: { text: "edited there" } });
  await moved.client.call("removeProvider", { name: "removed" });
  appendFileSync(old.logPath(ids.grown), '{"type":"mess\0');
  writeFileSync(old.logPath("newer"), '{"type":"session","version":99}\n');
  writeFileSync(old.logPath("junk"), "no session\n");

  const { code, stdout, stderr } = await migrate();
  expect(code).toBe(1);
  for (const words of [`${ids.both} was not copied`, `${ids.grown}: Line`, "newer has format version 99", "junk.jsonl"])
    expect(stderr).toContain(words);
  for (const words of [
    "1 copied",
    "1 unchanged",
    "1 changed on both sides",
    "1 deleted in the database",
    "2 unreadable",
  ])
    expect(stdout.match(/sessions: .*/)[0]).toContain(words);
  const lastText = async (name) => textsOf((await sessionOf(moved, ids[name])).entries).at(-1);
  expect(await Promise.all(["grown", "ahead", "both"].map(lastText))).toEqual(["at home!", "there!", "there!"]);
  expect((await eventsOf(moved, runId)).some(({ type }) => type === "message_update")).toBe(true);
  expect((await moved.client.call("runRequests", { id: runId })).requests).toHaveLength(1);
  expect((await moved.client.call("listSessions", { query: {} })).sessions).toHaveLength(3);
  expect((await moved.client.call("listMemories", { query: {} })).memories).toMatchObject([{ text: "edited there" }]);
  const { providers } = await moved.client.call("listProviders", {});
  expect(providers.filter(({ source }) => source === "page")).toMatchObject([{ name: "added", hasKey: true }]);
});
