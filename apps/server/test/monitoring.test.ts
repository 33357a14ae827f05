// What an operator sees: readiness, metrics and the log.
import { Cluster, failing, type Product, pausing, sharePostgres, TEST_KEY } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { ownProduct, raw, take } from "./support.ts";
import { ADMINISTRATOR, holderOf, newUser, teamProduct } from "./team-support.ts";

vi.setConfig({ testTimeout: 90_000 });
const postgres = sharePostgres(afterAll);
const SCRAPER = "the-scrapers-token-0123456789";
const WATCHED = { COPPICE_LOG_FORMAT: "json", COPPICE_METRICS_TOKEN: SCRAPER };
const WORD = "larkspur";
const soon = (read) => expect.poll(read);

async function scrape(product: Product) {
  const { text } = await holderOf(product, SCRAPER).send("GET", "/metrics");
  const samples = text.matchAll(/^(?:coppice_)?(\w.*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

/** Throws if any whole line is not JSON. */
function logOf({ server }: Product, message: string) {
  const lines = (server.stdout + server.stderr).split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line)).filter(({ msg }) => msg.startsWith(message));
}

async function readinessOf(product: Product) {
  const { status, error } = await raw(product, "/api/ready");
  return `${status} ${error?.message ?? ""}`.trim();
}

test("by default a server is quiet, and counts from the first scrape on", async () => {
  const product = await ownProduct({ demo: true });
  const [greeting, prompt] = [/^Coppice .*\n( {2}.*\n){3}$/, { body: { text: "hi" } }];
  await product.client.call("prompt", prompt);
  await raw(product, "/api/sessions/none");
  expect(await scrape(product)).toMatchObject({ 'runs_ended_total{outcome="completed"}': 0 });
  await product.client.call("prompt", prompt);
  await soon(() => scrape(product)).toMatchObject({ 'model_calls_total{provider="demo",outcome="completed"}': 1 });
  expect(await readinessOf(product)).toBe("200");
  await product.kill("SIGTERM");
  expect(product.server).toMatchObject({ stdout: expect.stringMatching(greeting), stderr: "" });
});

test("metrics and the log tell of runs and requests, and hold nothing of a user's", async () => {
  const models = { [WORD]: { price: { input: 10_000, output: 0 } } };
  const env = { ...WATCHED, OTEL_EXPORTER_OTLP_ENDPOINT: "nowhere" };
  const product = await teamProduct({ env }, { providers: { openai: { models } } });
  const user = await newUser(product);
  product.model.script(WORD, failing(400, `Cannot read "${WORD}" with ${TEST_KEY}`));
  const { runId, sessionId } = await user.prompt(WORD, { model: `openai:${WORD}` });
  const failed = await user.call("startRun", { body: { text: WORD, sessionId } });
  await take(user.client.follow(failed.runId));
  const share = await user.call("createShare", { id: sessionId, body: {} });
  for (const path of [
    `/api/sessions/${sessionId}/files/${WORD}.txt?q=${WORD}`,
    `/api/runs/${sessionId}.none`,
    ...[user.token, share.token, ADMINISTRATOR, `${WORD}%20text`].map((id) => `/api/sessions/${id}`),
    `/api/shared/${share.id}/api/${WORD}`,
    `/record/${WORD}~secret/openai/models`,
  ])
    expect((await user.send("GET", path)).status).toBeGreaterThanOrEqual(400);

  const statusFor = async (token?: string, path = "/metrics") =>
    (await holderOf(product, token).send("GET", path)).status;
  const tokens = [undefined, user.token, share.token, SCRAPER, ADMINISTRATOR];
  expect(await Promise.all(tokens.map((token) => statusFor(token)))).toEqual([401, 401, 401, 200, 200]);
  expect(await statusFor(SCRAPER, "/api/sessions")).toBe(401);
  const metrics = await scrape(product);
  expect(metrics).toMatchObject({
    'runs_ended_total{outcome="completed"}': 1,
    'runs_ended_total{outcome="failed"}': 1,
    'model_calls_total{provider="openai",outcome="completed"}': 1,
    'model_calls_total{provider="openai",outcome="failed"}': 1,
    'model_tokens_total{provider="openai",type="input"}': 100,
    'model_cost_dollars_total{provider="openai"}': 1,
    'http_requests_total{method="GET",route="/api/sessions/:id",status="404"}': 4,
    open_streams: 0,
    process_resident_memory_bytes: expect.any(Number),
  });

  await product.kill("SIGTERM");
  const about = { sessionId, userId: user.id };
  expect(logOf(product, "run ")).toMatchObject([
    { msg: "run started", ...about, runId, kind: "answer" },
    { msg: "run ended", ...about, runId, level: "info", status: "completed" },
    { msg: "run started", ...about, runId: failed.runId },
    { msg: "run ended", ...about, runId: failed.runId, level: "error", status: "failed", code: expect.any(String) },
  ]);
  expect(logOf(product, "request failed")).toContainEqual(
    expect.objectContaining({ ...about, runId: `${sessionId}.none`, route: "/api/runs/:id", code: "not_found" }),
  );
  expect(logOf(product, "Runs are not sent to OpenTelemetry")).toMatchObject([{ level: "warn" }]);
  const all = product.server.stdout + Object.keys(metrics);
  for (const hidden of [WORD, TEST_KEY, share.id, ...tokens.slice(1)]) expect(all).not.toContain(hidden);
  expect(Object.keys(metrics).join()).not.toMatch(new RegExp(`${sessionId}|${user.id}`));
});

test("a queue, a handover, an outage and a newer database each show", async (context) => {
  const server = await postgres(context);
  const { url, sql } = await server.newDatabase();
  const cluster = await Cluster.start(url, { env: WATCHED });
  onTestFinished(() => cluster.dispose());
  const { front, model } = cluster;
  model.script(pausing("Half").step, "Whole");
  const { runId, sessionId } = await front.client.call("startRun", { body: { text: "go", sessionId: "new" } });
  expect(await scrape(front)).toMatchObject({ 'runs{state="queued"}': 1, workers: 0, database_up: 1 });
  const first = await cluster.add(3, { COPPICE_DRAIN_SECONDS: "4" });
  const stream = front.client.follow(runId);
  await take(stream, (event) => event.kind === "text");
  await soon(() => scrape(front)).toMatchObject({
    'runs{state="queued"}': 0,
    'runs{state="running"}': 1,
    open_streams: 1,
  });
  const busy = await scrape(first);
  expect(busy).toMatchObject({ workers: 3, workers_in_use: 1, queue_wait_seconds_count: 1 });
  expect(busy.queue_wait_seconds_sum).toBeGreaterThan(0);

  const second = await cluster.add();
  const stopped = first.kill("SIGTERM");
  await soon(() => readinessOf(first)).toBe("503 The server is stopping.");
  expect(await first.client.call("getRun", { id: runId })).toMatchObject({ status: "running" });
  await stopped;
  expect((await take(stream)).at(-1)).toMatchObject({ answer: "Whole" });
  expect(logOf(first, "run ")).toMatchObject([{ msg: "run started" }, { msg: "run left", runId, why: "stopping" }]);
  await soon(() => logOf(second, "run ")).toMatchObject([
    { msg: "run taken over", runId, sessionId, losses: 0 },
    { msg: "run ended", runId, sessionId, status: "completed" },
  ]);
  await soon(() => scrape(second)).toMatchObject({ takeovers_total: 1, workers_in_use: 0 });

  await server.crash();
  try {
    expect(await readinessOf(front)).toMatch(/^503 The database cannot be reached/);
    await soon(() => scrape(front)).toMatchObject({ database_up: 0 });
    expect((await raw(front, "/api/health")).status).toBe(200);
  } finally {
    await server.startAgain();
  }
  await soon(() => readinessOf(front)).toBe("200");
  await soon(() => logOf(front, "database ")).toMatchObject([{ msg: "database away" }, { msg: "database back" }]);
  await sql("insert into coppice.migrations (version) values (1000)");
  expect(await readinessOf(front)).toMatch(/^503 .*newer Coppice/);
});
