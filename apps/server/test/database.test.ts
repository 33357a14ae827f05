// What several servers share through the store. Runs across servers are the queue's matter.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling, Product, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ask, countTo, ownProduct, raw, sessionOf, startPausedRun, take, textsOf } from "./support.ts";

const postgres = sharePostgres(afterAll);
const KEY = "sk-page-key-0b7e4c19d2";

async function newDatabase(context) {
  const server = await postgres(context);
  const { url, sql } = await server.newDatabase();
  return { server, sql, env: { COPPICE_DATABASE_URL: url }, password: new URL(url).password };
}

test("a file in the folder where a server starts is not run as the queue's settings", async (context) => {
  const { env } = await newDatabase(context);
  const files = { "graphile-worker.config.js": 'require("node:fs").writeFileSync(__dirname + "/ran", "");' };
  const product = await ownProduct({ demo: true, env, files });
  expect((await ask(product, { text: "calculate 6*7" })).answer).toContain("42");
  expect(existsSync(join(product.folder, "ran"))).toBe(false);
});

test("what is added on one server holds at once on another, and a key is stored encrypted", async (context) => {
  const { env, sql } = await newDatabase(context);
  const options = { demo: true, env: { ...env, COPPICE_TOKEN: "first-token-0123456789" } };
  const servers = await Promise.all([ownProduct(options), ownProduct(options)]);
  const [first, second] = servers;
  const body = { baseUrl: first.model.url, apiKey: KEY, model: "scripted" };
  const names = ["a", "b", "c", "d"];
  const onEach = (work) => Promise.all(names.map((name, n) => work(servers[n % 2].client, name)));
  await onEach((client, name) => client.call("connectProvider", { name, body }));
  await onEach((client, text) => client.call("addMemory", { body: { text } }));
  await first.client.call("addDatabase", {
    name: "shop",
    body: { url: "postgres://reader:shop-password@127.0.0.1:1/shop" },
  });
  const providersOf = async ({ client }) =>
    (await client.call("listProviders", {})).providers.map(({ name }) => name).sort();
  for (const server of servers) {
    expect(await providersOf(server)).toEqual(names);
    expect((await server.client.call("listMemories", { query: {} })).total).toBe(4);
  }
  expect((await second.client.call("listDatabases", {})).databases).toMatchObject([{ name: "shop" }]);

  first.model.script("From the page's provider.");
  expect((await ask(second, { text: "hi", model: "a:scripted" })).answer).toBe("From the page's provider.");
  expect(await sql("select value from coppice.settings")).not.toMatch(/sk-page|shop-password|127\.0/);
  expect(existsSync(join(first.home, ".keys/providers.json"))).toBe(false);

  const doctor = await second.run(["doctor"], { COPPICE_TOKEN: "other-token-0123456789" });
  expect(doctor.stdout).toMatch(/cannot be decrypted/);
  expect(await providersOf(first)).toEqual(names);
});

test("an upload that got 503 before its body was read does not empty the file once the database is back", async (context) => {
  const { server, env, sql } = await newDatabase(context);
  const product = await ownProduct({ env });
  const { sessionId: id } = await product.client.call("createSession", { body: {} });
  const upload = (path) => product.client.call("uploadFile", { id, path, file: new Blob(["whole"]) });
  const untilWaiting = (type) =>
    expect.poll(() => sql(`select count(*) from pg_stat_activity where wait_event = '${type}'`)).not.toBe("0");
  await upload("f");
  sql("lock coppice.records; select pg_sleep(600)").catch(() => undefined);
  await untilWaiting("PgSleep");
  const refused = upload("f").catch(({ status }) => status);
  await untilWaiting("relation");
  await server.crash();
  const status = await refused.finally(() => server.startAgain());
  await expect.poll(() => upload("g")).toBeTruthy();
  await upload("h");
  expect([status, (await raw(product, `/api/sessions/${id}/files/f`)).text]).toEqual([503, "whole"]);
});

test("while the database is away, requests get 503; when it is back, the run goes on", async (context) => {
  const { server, env } = await newDatabase(context);
  const product = await ownProduct({ env, files: {} });
  const { sessionId, pause, stream, seen } = await startPausedRun(product);
  await server.crash();
  try {
    pause.resume();
    const headers = { "content-type": "application/json" };
    for (const request of [{}, { body: "{}", headers }])
      expect(await raw(product, "/api/sessions", request)).toMatchObject({
        status: 503,
        error: { code: "unavailable" },
      });
    expect((await raw(product, "/api/health")).status).toBe(200);
  } finally {
    await server.startAgain();
  }
  const events = [...seen, ...(await take(stream))];
  expect(events.map(({ seq }) => seq)).toEqual(countTo(events.length));
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "completed" });
  expect(textsOf((await sessionOf(product, sessionId)).entries)).toEqual(["go", "Half done"]);
  expect((await product.client.call("listSessions", { query: {} })).sessions).toHaveLength(1);

  await server.crash();
  const code = await product.kill("SIGTERM");
  await server.startAgain();
  expect(code).toBe(0);
});

test("the database's password reaches no command and no message, and doctor checks without writing", async (context) => {
  const { env, sql, password } = await newDatabase(context);
  const home = { "coppice.json": JSON.stringify({ sandbox: { env: ["COPPICE_DATABASE_URL"] } }) };
  const product = await Product.prepare({ env: { ...env, COPPICE_PERMISSIONS: "allow" }, home });
  onTestFinished(() => product.dispose());
  expect((await product.run(["doctor"])).stdout).toMatch(/database.*to be set up/);
  expect(await sql("select to_regnamespace('coppice')")).toBe("");

  const url = env.COPPICE_DATABASE_URL;
  for (const [given, expected] of [
    [`${url}_missing`, /does not exist/],
    [url.replace(password, `1/${password}`), /must be a URL/],
  ]) {
    for (const command of ["serve", "doctor"]) {
      const { code, stdout, stderr } = await product.run([command], { COPPICE_DATABASE_URL: given });
      expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(expected)]);
      expect(stdout + stderr).not.toContain(password);
    }
  }

  await product.serve();
  product.model.script(calling({ name: "bash", args: { command: "env | grep -c DATABASE_URL" } }), "Done.");
  const { entries } = await ask(product, { text: "go" });
  expect(textsOf(entries)[2]).toMatch(/^0\n/);
});
