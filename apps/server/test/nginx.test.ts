import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:https";
import { createInterface } from "node:readline";
import { buffer, json } from "node:stream/consumers";
import { MAX_UPLOAD_BYTES } from "@coppice/protocol";
import { type Nginx, pausing, requireNginx, startNginx } from "@coppice/testing";
import { afterAll, beforeEach, expect, test } from "vitest";
import { countTo, sharedProduct, startPausedRun, streamedText, take } from "./support.ts";

const TOKEN = "a-token-for-the-test";
const HEARTBEAT_MS = 10_000;
const product = await sharedProduct({ env: { COPPICE_TOKEN: TOKEN } });
let starting: Promise<Nginx> | undefined;
let nginx: Nginx;

beforeEach(async (context) => {
  requireNginx(context);
  starting ??= startNginx(product.url);
  nginx = await starting;
});
afterAll(() => nginx?.stop());

function open(path: string, { method = "GET", headers = { authorization: `Bearer ${TOKEN}` } } = {}) {
  const { host, port, certificate: ca } = nginx;
  const all = { host: `${host}:${port}`, ...headers };
  return request({ host: "127.0.0.1", port, servername: host, ca, path, method, headers: all, agent: false });
}

async function answerTo(sending, body?: string | Buffer) {
  return (await once(sending.end(body), "response"))[0];
}

async function follow(runId: string, more = {}) {
  const headers = { authorization: `Bearer ${TOKEN}`, "accept-encoding": "gzip", ...more };
  const response = await answerTo(open(`/api/runs/${runId}/events`, { headers }));
  const lines = createInterface({ input: response })[Symbol.asyncIterator]();
  return { response, lines };
}

const eventsIn = (lines: string[]) =>
  lines.flatMap((line) => (line.startsWith("data: ") ? JSON.parse(line.slice(6)) : []));

test("each delta arrives before the model has sent the next", async () => {
  const replying = new Promise((resolve) => product.model.script(resolve));
  const { runId } = await product.client.call("startRun", { body: { text: "go", sessionId: "new" } });
  const { lines } = await follow(runId);
  const reply = await replying;
  for (const word of ["one ", "two ", "three"]) {
    reply.text(word);
    expect(streamedText(eventsIn(await take(lines, (line) => line.includes("message_update"))))).toBe(word);
  }
  reply.finish();
  expect(eventsIn(await take(lines)).at(-1)).toMatchObject({ type: "run_done", answer: "one two three" });
});

test("a stream that was cut goes on from Last-Event-ID, with nothing missed or repeated", async () => {
  const { runId, pause } = await startPausedRun(product);
  const first = await follow(runId);
  const before = eventsIn(await take(first.lines, (line) => line.includes("Half ")));
  first.response.destroy();
  pause.resume();
  const second = await follow(runId, { "last-event-id": before.at(-1).seq });
  const events = [...before, ...eventsIn(await take(second.lines))];
  expect(events.map(({ seq }) => seq)).toEqual(countTo(events.length));
  expect([streamedText(events), events.at(-1).type]).toEqual(["Half done", "run_done"]);
});

test("heartbeats carry a quiet stream past the read timeout, and a prompt waits as long", {
  timeout: 120_000,
}, async () => {
  const { runId, pause } = await startPausedRun(product);
  const slow = pausing("Slow");
  product.model.script(slow.step);
  const prompt = answerTo(open("/api/prompt", { method: "POST" }), '{"text":"go","sessionId":"new"}');
  const { lines } = await follow(runId);
  for (let quietMs = 0; quietMs <= nginx.readTimeoutMs; quietMs += HEARTBEAT_MS)
    expect((await take(lines, (line) => line.startsWith(":"))).at(-1)).toBe(": heartbeat");
  pause.resume();
  slow.resume();
  expect(eventsIn(await take(lines)).at(-1)).toMatchObject({ type: "run_done", answer: "Half done" });
  expect(await json(await prompt)).toMatchObject({ answer: "Slow" });
});

test("a large upload passes whole, and one over the limit is refused in Coppice's words before it is sent", async () => {
  const { sessionId } = await product.client.call("createSession", { body: {} });
  const path = `/api/sessions/${sessionId}/files/large.bin`;
  const bytes = randomBytes(40 * 2 ** 20);
  const hashOf = (data: Buffer) => createHash("sha256").update(data).digest("hex");
  expect(await json(await answerTo(open(path, { method: "PUT" }), bytes))).toMatchObject({
    uploads: [{ size: bytes.length }],
  });
  expect(hashOf(await buffer(await answerTo(open(path))))).toBe(hashOf(bytes));

  const tooLarge = open(path, { method: "PUT" }).setHeader("content-length", MAX_UPLOAD_BYTES + 1);
  tooLarge.write("a");
  const [response] = await once(tooLarge, "response");
  expect(await json(response)).toMatchObject({ error: { code: "too_large" } });
  tooLarge.destroy();
});

test("the page's login works behind TLS, and other origins stay out", async () => {
  const origin = `https://${nginx.host}:${nginx.port}`;
  const post = (path: string, headers: object, body = "{}") => answerTo(open(path, { method: "POST", headers }), body);
  expect((await answerTo(open("/", { headers: {} }))).headers["content-type"]).toContain("text/html");
  expect((await post("/api/sessions", { origin })).statusCode).toBe(401);
  const [given] = (await post("/api/login", { origin }, JSON.stringify({ token: TOKEN }))).headers["set-cookie"];
  expect(given).toContain("; Secure");
  const [cookie] = given.split(";");
  expect((await post("/api/sessions", { origin, cookie })).statusCode).toBe(201);
  expect((await post("/api/sessions", { origin: "https://other.example.com", cookie })).statusCode).toBe(403);
});
