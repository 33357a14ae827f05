// What docs/guides/hosting.md sets up, with its own nginx configuration and its own commands for a backup.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import {
  freePort,
  Product,
  pausing,
  REPOSITORY,
  requireNginx,
  requirePostgres,
  startIdentityProvider,
  startNginx,
  startPostgres,
  TEST_KEY,
} from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const GUIDE = readFileSync(join(REPOSITORY, "docs/guides/hosting.md"), "utf8");
const home = { "coppice.json": JSON.stringify({ signIn: { domains: ["example.com"] } }) };
const cleanUps: (() => unknown)[] = [];

test.use({ ignoreHTTPSErrors: true });
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

function runFromGuide(program: string, cwd: string, url: string) {
  const [command] = GUIDE.match(new RegExp(`^${program} .*`, "m"));
  return promisify(execFile)("sh", ["-c", command], { cwd, env: { ...process.env, COPPICE_DATABASE_URL: url } });
}

test("two servers behind nginx serve one who signs in, restart under a run, and come back from a backup", async ({
  page,
}) => {
  test.setTimeout(240_000);
  requireNginx(test.info());
  requirePostgres(test.info());
  const postgres = await startPostgres();
  cleanUps.push(postgres.stop);
  await postgres.sql("create role coppice login password 'a-password-5d20c1e7'");
  const newDatabase = async () => {
    const { pathname } = new URL((await postgres.newDatabase("owner coppice")).url);
    return new URL(pathname, postgres.urlOf("coppice", "a-password-5d20c1e7")).href;
  };
  const provider = await startIdentityProvider({ first: { email: "first@example.com" } });
  cleanUps.push(provider.stop);

  const [first, second] = await Promise.all([Product.prepare({ home }), Product.prepare({ home })]);
  const [servers, { model }] = [[first, second], first];
  for (const server of servers) server.url = `http://127.0.0.1:${await freePort()}`;
  const nginx = await startNginx(first.url, second.url);
  cleanUps.push(nginx.stop, ...servers.map((server) => () => server.dispose()));
  const url = `https://127.0.0.1:${nginx.port}`;
  const env = {
    ...provider.env,
    OPENAI_BASE_URL: model.url,
    COPPICE_TOKEN: "a-long-token-for-this-test",
    COPPICE_DATABASE_URL: await newDatabase(),
    COPPICE_PUBLIC_URL: url,
    COPPICE_LOG_FORMAT: "json",
  };
  for (const server of servers) Object.assign(server.env, env);
  await Promise.all([provider.serve(`${url}/signin`), first.serve(), second.serve()]);

  const app = new Workbench(page);
  await page.goto(url);
  await app.button("Sign in").click();
  await page.getByLabel("Account").fill("first");
  await app.button("Continue").click();

  // Whichever has the run stops first, so both hand it over.
  const last = pausing("Third try, ", "and whole.");
  model.script(pausing("First try").step, pausing("Second try").step, last.step);
  await app.send("outlive both");
  await expect(app.chat).toContainText("First try");
  await expect.poll(() => first.server.stdout + second.server.stdout).toContain("run started");
  const inTurn = first.server.stdout.includes("run started") ? servers : servers.toReversed();
  const [, runId] = inTurn[0].server.stdout.match(/"runId":"(.*?)"/);
  for (const [index, server] of inTurn.entries()) {
    expect(await server.kill("SIGTERM")).toBe(0);
    await expect(app.chat).toContainText(index ? "Third try" : "Second try");
    await server.serve();
  }
  last.resume();
  await expect(app.answers.last()).toContainText("Third try, and whole.");
  await expect(app.status).toHaveText("Ready");

  const api = (path: string, options = {}) =>
    page.request.fetch(`${url}${path}`, { failOnStatusCode: true, timeout: 0, ...options });
  const json = async (path: string, options = {}) => (await api(path, options)).json();
  const { id } = (await json("/api/sessions")).sessions[0];
  const stream = await (await api(`/api/runs/${runId}/events`)).text();
  const events = stream.match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line));
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "completed", answer: "Third try, and whole." });
  expect((await json(`/api/sessions/${id}/shares`, { method: "POST", data: {} })).url).toContain(`${url}/s/`);

  // nginx takes the servers in turn, so what is done twice goes through both.
  const [file, bytes] = [`/api/sessions/${id}/files/large.bin`, randomBytes(20 * 2 ** 20)];
  const hasFile = async () => (await (await api(file)).body()).equals(bytes);
  await api(file, { method: "PUT", data: bytes });
  expect([await hasFile(), await hasFile()]).toEqual([true, true]);
  const { name } = await json("/api/recordings", { method: "POST", data: { name: "agent" } });
  const messages = [];
  for (const content of ["x".repeat(2 ** 21), "and again"]) {
    model.script("Recorded.");
    messages.push({ role: "user", content });
    const [data, headers] = [{ model: "scripted", stream: true, messages }, { authorization: `Bearer ${TEST_KEY}` }];
    const reply = await api(`/record/${name}/openai/chat/completions`, { method: "POST", data, headers });
    expect(await reply.text()).toContain("[DONE]");
    messages.push({ role: "assistant", content: "Recorded." });
  }
  await expect
    .poll(async () => (await json("/api/sessions")).sessions.map(({ busy }) => !!busy))
    .toEqual([false, false]);

  model.script(pausing("Before the dump").step, "After the restore.");
  await app.send("outlive the database");
  await expect(app.chat).toContainText("Before the dump");
  await runFromGuide("pg_dump", first.folder, env.COPPICE_DATABASE_URL);
  await Promise.all(servers.map((server) => server.kill()));
  const restored = await newDatabase();
  await runFromGuide("pg_restore", first.folder, restored);
  const fresh = await Product.prepare({ home, env: { ...env, COPPICE_DATABASE_URL: restored } });
  cleanUps.push(() => fresh.dispose());
  fresh.url = first.url;
  await fresh.serve();
  await page.reload();
  await expect(app.answers.last()).toContainText("After the restore.");
  await expect(app.chat).toContainText("Third try, and whole.");
  expect(await hasFile()).toBe(true);
});
