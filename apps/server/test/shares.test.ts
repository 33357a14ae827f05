import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@coppice/client";
import { calling, failing, pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, test } from "vitest";
import { eventfulSession, PROJECT, privateTo, SECRET, TYPED_KEY } from "./sharing-support.ts";
import { ask, ownProduct, raw, sessionOf, sharedProduct, streamedText, take } from "./support.ts";

const product = await sharedProduct({ files: PROJECT, env: { COPPICE_TOKEN: "the-administrator's-token" } });
const postgres = sharePostgres(afterAll);
const owner = product.client;
const as = (token: string) => new Client({ url: product.url, token });
const share = (id: string, client = owner) => client.call("createShare", { id, body: {} });
const get = (token: string, path: string) => raw(product, path, { headers: { authorization: `Bearer ${token}` } });
const newUser = () => owner.call("createUser", { body: { name: "reader" } });

test("a link shows the session and its sub-agent, and nothing private. Nor does its copy", async () => {
  const { id, first, second, child } = await eventfulSession(product);
  await owner.call("uploadFile", { id, path: "data.csv", file: new Blob([`key\n${SECRET}\n`]) });
  // A restore takes a checkpoint of what the owner has done by hand since.
  writeFileSync(join(product.folder, "diary.txt"), "written-later");
  await owner.call("restore", { id, body: { entryId: first.leafId, paths: ["a.txt"] } });
  const { token, url, id: shareId } = await owner.call("createShare", { id, body: { entryId: first.leafId ?? "" } });
  expect(url).toBe(`${product.url}/s/${id}?node=${first.leafId}#${token}`);
  expect(readFileSync(join(product.home, "sessions/.documents/shares", `${shareId}.json`), "utf8")).not.toContain(
    token,
  );

  async function everythingOf(reader: string, id: string) {
    const { events } = JSON.parse((await get(reader, `/api/sessions/${id}`)).text);
    const { childSessionId, childRunId } = events.find(({ type }) => type === "subagent");
    const ofSession = [
      "",
      "/overview",
      "/path",
      "/tree",
      "/forks",
      "/files",
      "/diff",
      "/diff?later=true",
      "/export",
      "/export?format=html",
    ];
    const paths = [
      ...[id, childSessionId].flatMap((each) => ofSession.map((part) => `/api/sessions/${each}${part}`)),
      ...["files/config.js", "files/data.csv", "table?path=data.csv", "search?q=rollout"].map(
        (part) => `/api/sessions/${id}/${part}`,
      ),
      ...[...new Set(events.map(({ runId }) => runId)), childRunId].flatMap((runId) =>
        ["", "/outline", "/requests", "/events"].map((part) => `/api/runs/${runId}${part}`),
      ),
    ];
    const texts: string[] = [];
    for (const path of paths) {
      const { status, text } = await get(reader, path);
      expect(status, path).toBe(200);
      texts.push(text);
    }
    for (const name of [".env", "private/notes.txt", "dump.bin", "diary.txt"])
      expect((await get(reader, `/api/sessions/${id}/files/${name}`)).status, name).toBe(404);
    return texts.join("\n");
  }
  const shown = (await everythingOf(token, id)) + (await get(token, "/api/info")).text;
  for (const words of ["helper's answer", "tool_failed", "+two", "/coppice/workspace/a.txt"])
    expect(shown).toContain(words);
  for (const words of [...privateTo(product), "written-later"]) expect(shown).not.toContain(words);
  const reader = as(token);
  expect((await reader.call("searchSession", { id, query: { q: TYPED_KEY.slice(0, 6) } })).matches).toEqual([]);
  expect((await get(token, `/api/sessions/${id}/files/a.txt?at=${first.leafId}`)).text).toBe("one");
  await expect(share(child.childSessionId)).rejects.toThrow("goes with the session that started it");

  const user = await newUser();
  const { sessionId: copyId } = await as(user.token).call("copyShare", { body: { token } });
  const copied = await everythingOf(user.token, copyId);
  for (const words of [SECRET, "larkspur", "written-later", product.folder]) expect(copied).not.toContain(words);
  expect((await get(user.token, `/api/sessions/${copyId}/files/a.txt`)).text).toBe("two");
  expect((await as(user.token).call("prompt", { body: { text: "mine now" } })).sessionId).toBe(copyId);
  await expect(reader.call("sessionOverview", { id: copyId })).rejects.toMatchObject({ status: 404 });
  expect((await owner.call("sessionOverview", { id })).leafId).toBe(second.leafId);
});

test("a link is live, and ends with its streams: by hand, with its session, and with its owner", async () => {
  const pause = pausing(`Key ${TYPED_KEY.slice(0, 20)}`, TYPED_KEY.slice(20));
  product.model.script(pause.step);
  const { sessionId: id, runId } = await owner.call("startRun", { body: { sessionId: "new", text: TYPED_KEY } });
  const [ended, kept] = [await share(id), await share(id)];
  const stream = as(ended.token).follow(runId);
  await take(stream, (event) => event.type === "message_update");
  await owner.call("endShare", { id, shareId: ended.id });
  await expect(take(stream)).rejects.toMatchObject({ status: 401 });
  expect((await owner.call("listShares", { id })).shares).toEqual([
    { id: kept.id, sessionId: id, createdAt: kept.createdAt },
  ]);
  await expect(owner.call("copyShare", { body: { token: ended.token } })).rejects.toThrow("has ended");

  const watched = as(kept.token).watch({ sessionId: id });
  const half = (await take(watched, (item) => item.type === "message_update")).at(-1);
  expect(half).toMatchObject({ delta: "Key " });
  pause.resume();
  expect((await take(watched, (item) => item.type === "run_done")).at(-1)).toMatchObject({ answer: "Key [redacted]" });
  // A stream that begins within a secret gives no part of it away.
  expect(streamedText(await take(as(kept.token).follow(runId, { after: half.seq })))).toBe("[redacted]");
  await owner.call("deleteSession", { id });
  await expect(take(watched)).rejects.toMatchObject({ status: 401 });
  expect(readdirSync(join(product.home, "sessions/.documents/shares"))).not.toContain(`${kept.id}.json`);

  const user = await newUser();
  const { sessionId } = await as(user.token).call("createSession", { body: {} });
  const { token, id: shareId } = await share(sessionId, as(user.token));
  const own = await ask(product, { text: "mine" });
  await expect(owner.call("endShare", { id: own.sessionId, shareId })).rejects.toMatchObject({ status: 404 });
  await owner.call("deleteUser", { id: user.id });
  expect((await get(token, `/api/sessions/${sessionId}`)).status).toBe(401);
});

test("a reader is not told the model server's address, and gets only so many exports at once", async () => {
  const own = await ownProduct();
  own.model.script(failing(400, `no route from ${new URL(own.model.url).host}`));
  const { sessionId: id, runId } = await own.client.call("startRun", { body: { text: "go" } });
  expect(JSON.stringify(await take(own.client.follow(runId)))).toContain(own.model.url);
  // More than the sockets hold, so that a download which is not read stays under way.
  await own.client.call("uploadFile", { id, path: "large.bin", file: new Blob([randomBytes(2 ** 24)]) });
  const headers = { authorization: `Bearer ${(await share(id, own.client)).token}` };
  for (const path of [`sessions/${id}`, `sessions/${id}/export?format=html`, `runs/${runId}`, `runs/${runId}/events`]) {
    const { text } = await raw(own, `/api/${path}`, { headers });
    expect([path, text.includes("no route from"), text.includes("127.0.0.1")]).toEqual([path, true, false]);
  }
  const download = () => fetch(`${own.url}/api/sessions/${id}/export?format=bundle`, { headers });
  const downloads = await Promise.all(Array.from({ length: 6 }, download));
  expect(downloads.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 429]);
  for (const { body } of downloads) await body?.cancel();
  await expect.poll(async () => (await raw(own, `/api/sessions/${id}/export`, { headers })).status).toBe(200);
});

test("with no token on the server, a link still only reads and still ends. A trial can be shared", async () => {
  const open = await ownProduct();
  const body = {
    cases: [{ id: "c", text: "hi", files: { "given.txt": "given" } }],
    variants: [{ name: "v" }],
    graders: [{ type: "contains", value: "ok" }],
  };
  const { experimentId } = await open.client.call("startExperiment", { body });
  await expect
    .poll(async () => (await open.client.call("getExperiment", { id: experimentId })).status)
    .toBe("completed");
  const id =
    JSON.stringify(await open.client.call("experimentCases", { id: experimentId })).match(
      /"sessionId":"([^"]+)"/,
    )?.[1] ?? "";
  const link = await open.client.call("createShare", { id, body: {} });
  const reader = new Client({ url: open.url, token: link.token });
  expect((await reader.call("sessionOverview", { id })).trial?.grading?.outcome).toBe("passed");
  await expect(reader.call("getExperiment", { id: experimentId })).rejects.toMatchObject({ status: 403 });
  const { sessionId } = await open.client.call("copyShare", { body: { token: link.token } });
  expect((await raw(open, `/api/sessions/${sessionId}/files/given.txt`)).text).toBe("given");

  const byCookie = async (cookie: string) =>
    (await raw(open, `/api/shared/${link.id}/api/sessions/${id}/files/given.txt`, { headers: { cookie } })).status;
  expect([await byCookie(`coppice_share=${link.token}`), await byCookie("")]).toEqual([200, 401]);
  await open.client.call("endShare", { id, shareId: link.id });
  await expect(reader.call("sessionOverview", { id })).rejects.toMatchObject({ status: 401 });
});

test("on PostgreSQL, a server that never ran the session shows it, copies it, and ends its link's stream", async (context) => {
  const { url } = await (await postgres(context)).newDatabase();
  const worker = await ownProduct({ env: { COPPICE_DATABASE_URL: url } });
  worker.model.script(calling({ name: "write_file", args: { path: "a.txt", content: "made" } }));
  const { sessionId: id } = await ask(worker, { text: "go" });
  const other = await ownProduct({ env: { COPPICE_DATABASE_URL: url, COPPICE_WORKERS: "0" } });
  const { token, id: shareId } = await share(id, worker.client);
  const reader = new Client({ url: other.url, token });
  expect(await (await reader.download("readFile", { id, path: "a.txt" })).text()).toBe("made");
  const { sessionId: copyId } = await other.client.call("copyShare", { body: { token } });
  const [{ runId }] = (await sessionOf(worker, copyId)).events;
  expect((await worker.client.call("runRequests", { id: runId })).requests).toHaveLength(2);
  expect((await raw(worker, `/api/sessions/${copyId}/files/a.txt`)).text).toBe("made");

  const stream = reader.watch({ sessionId: id });
  await stream.next();
  await worker.client.call("endShare", { id, shareId });
  await expect(take(stream)).rejects.toMatchObject({ status: 401 });
});
