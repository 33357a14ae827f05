// Walks the table of routes, so that a new one is tested without anyone thinking of it.
import { type Route, routes } from "@coppice/protocol";
import { expect, test } from "vitest";
import { ADMINISTRATOR, chatSaying, holderOf, newUser, teamProduct, traceSaying } from "./team-support.ts";
import { eventually } from "./tool-support.ts";

const table: [string, Route][] = Object.entries(routes);
const namesWith = (wanted: unknown) => table.flatMap(([name, { access }]) => (access === wanted ? name : [])).sort();
const WORD = "larkspur";

/** A request of this route that names this session and run wherever it can. */
function requestFor({ method, path, access, body }: Route, { sessionId, runId }): [string, string, unknown] {
  const place = typeof access === "object" ? access.session : undefined;
  const url = path.replace(":id", place === "run" ? runId : sessionId).replace(/[:*]\w+/g, "x");
  const fields = place === "body" ? { sessionId } : {};
  return [method, place === "query" ? `${url}?sessionId=${sessionId}` : url, body && fields];
}

test("the table guards whatever names a session, and opens little to all", () => {
  for (const [name, { path, method, access, query, body }] of table) {
    const names = (schema) => Boolean(schema?.shape?.sessionId);
    const inPath = /^\/api\/(sessions|experiments)\/:id/.test(path) && "path";
    const place =
      inPath || (/^\/api\/runs\/:id/.test(path) && "run") || (names(query) && "query") || (names(body) && "body");
    if (place) expect([name, access.session]).toEqual([name, place]);
    if (access.share) expect([name, method]).toEqual([name, "GET"]);
  }
  expect(namesWith("anyone")).toEqual([
    "beginSignIn",
    "finishSignIn",
    "health",
    "login",
    "logout",
    "ready",
    "signInProvider",
  ]);
  expect(namesWith("caller")).toEqual(["info", "sharedStream"]);
});

test("each route is closed to one with no token, and to all but the owner of the session that it names", async () => {
  const product = await teamProduct();
  const [owner, stranger] = [await newUser(product), await newUser(product)];
  const real = await owner.prompt(WORD);
  const missing = { sessionId: "nowhere", runId: real.runId.replace(real.sessionId, "nowhere") };

  for (const [name, route] of table) {
    if (route.access === "anyone") continue;
    const request = requestFor(route, real);
    const statusOf = async (token?: string) => [name, (await holderOf(product, token).send(...request)).status];
    expect(await statusOf()).toEqual([name, 401]);
    expect(await statusOf(`${owner.token}0`)).toEqual([name, 401]);
    if (route.access === "administrator") expect(await statusOf(stranger.token)).toEqual([name, 403]);
    if (typeof route.access === "string") continue;
    expect(await statusOf(ADMINISTRATOR)).toEqual([name, 404]);
    const [theirs, none] = [await stranger.send(...request), await stranger.send(...requestFor(route, missing))];
    expect([name, theirs.status, theirs.text]).toEqual([name, 404, none.text.replace("nowhere", real.sessionId)]);
  }
  expect((await owner.call("getSession", { id: real.sessionId })).entries).toEqual(real.entries);

  const nobody = holderOf(product);
  expect((await nobody.send("POST", "/v1/traces", traceSaying(WORD))).status).toBe(401);
  expect((await nobody.send("POST", "/record/agent/demo/chat/completions", chatSaying(WORD))).status).toBe(401);
});

test("a share opens only the reads of its own session, and ends with its owner", async () => {
  const product = await teamProduct();
  const owner = await newUser(product);
  const [shared, other] = [await owner.prompt("shared"), await owner.prompt(WORD)];
  const reader = holderOf(product, (await owner.call("createShare", { id: shared.sessionId, body: {} })).token);

  for (const [name, route] of table) {
    if (route.access === "anyone" || route.access === "caller") continue;
    const [own, others] = [
      await reader.send(...requestFor(route, shared)),
      await reader.send(...requestFor(route, other)),
    ];
    if (!route.access.share) expect([name, own.status, others.status]).toEqual([name, 403, 403]);
    else {
      // A read may lack its query or its file, and says so only once it is let in.
      expect([name, own.text]).not.toEqual([name, expect.stringMatching(/There is no (session|run) |only reads/)]);
      expect([name, others.error?.message]).toEqual([name, expect.stringMatching(/^There is no (session|run) /)]);
    }
  }
  expect((await reader.send("POST", "/v1/traces", traceSaying(WORD))).status).toBe(403);
  expect((await reader.send("GET", "/api/info")).text).not.toMatch(new RegExp(`${product.scratch}|${owner.id}`));
  expect((await owner.call("getSession", { id: shared.sessionId })).entries).toEqual(shared.entries);

  const statusNow = async () => (await reader.send("GET", `/api/sessions/${shared.sessionId}`)).status;
  await product.client.call("deleteUser", { id: owner.id });
  expect(await statusNow()).toBe(401);
  await product.client.call("renewUserToken", { id: owner.id });
  expect(await statusNow()).toBe(401);
});

test("each route that names no session keeps to what is the caller's own", async () => {
  const product = await teamProduct();
  const [owner, stranger] = [await newUser(product), await newUser(product)];
  const thread = (content: string) => ({ threadId: "t", runId: "r", messages: [{ id: "m", role: "user", content }] });
  const record = async (who, text: string) => {
    const { name } = await who.call("startRecording", { body: { name: "agent" } });
    await who.send("POST", `/record/${name}/demo/chat/completions`, chatSaying(text));
    return name;
  };
  const { sessionId, leafId } = await owner.prompt(WORD, { requestId: "r1" });
  const memory = await owner.call("addMemory", { body: { text: `${WORD} words` } });
  const kept = await owner.call("keepCase", { body: { name: WORD, sessionId, parentId: leafId, text: WORD } });
  const plan = { variants: [{ name: WORD }], cases: [{ sessionId, parentId: leafId, text: WORD }] };
  const { experimentId } = await owner.call("startExperiment", { body: plan });
  await eventually(async () => (await owner.call("getExperiment", { id: experimentId })).status).toBe("completed");
  const [trial] = (await owner.call("getExperiment", { id: experimentId })).trials;
  const minted = await record(owner, WORD);
  await owner.send("POST", "/api/agui", thread(WORD));
  await owner.send("POST", "/v1/traces", traceSaying(WORD));
  const exported = (await owner.send("GET", `/api/sessions/${sessionId}/export`)).text;
  const sessionsOf = async (who) => (await who.call("listSessions", {})).sessions;
  await eventually(async () => (await owner.call("listSessions", { query: { q: WORD } })).sessions).toHaveLength(4);
  const before = await sessionsOf(owner);
  const ids = [...before.map(({ id }) => id), experimentId];

  for (const who of [stranger, holderOf(product, ADMINISTRATOR)]) {
    const hidden = async (...request) => {
      const { status, text } = await who.send(...request);
      expect([request[1], status < 300, [WORD, ...ids].filter((each) => text.includes(each))]).toEqual([
        request[1],
        true,
        [],
      ]);
    };
    const missing = async (...request) =>
      expect([request[1], (await who.send(...request)).status]).toEqual([request[1], 404]);
    const checks = {
      listSessions: () => hidden("GET", `/api/sessions?q=${WORD}`),
      createSession: () => hidden("POST", "/api/sessions", { key: "record:agent" }),
      findRequest: () => missing("GET", "/api/request-ids/r1"),
      agui: () => hidden("POST", "/api/agui", thread("other words")),
      getMemory: () => missing("GET", `/api/memories/${memory.id}`),
      editMemory: () => missing("PATCH", `/api/memories/${memory.id}`, { text: "changed" }),
      deleteMemory: () => missing("DELETE", `/api/memories/${memory.id}`),
      listExperiments: () => hidden("GET", "/api/experiments"),
      listKeptCases: () => hidden("GET", "/api/cases"),
      deleteKeptCase: () => missing("DELETE", `/api/cases/${kept.id}`),
      endRecording: () => missing("POST", `/api/recordings/${minted}/end`, {}),
      startExperiment: async () =>
        expect((await who.send("POST", "/api/experiments", plan)).error).toEqual({
          code: "not_found",
          message: expect.stringMatching(/^cases.0: There is no session/),
        }),
      ownUse: () => hidden("GET", "/api/me"),
    };
    // These are the same for all, or have tests of their own.
    const others =
      "answerReplay copyShare importSessions listDatabases listMachines listModels listProviders listStartingFiles openapi previewDatabase renewOwnToken";
    expect([...Object.keys(checks), ...others.split(" ")].sort()).toEqual(namesWith("user"));
    for (const check of Object.values(checks)) await check();

    for (const path of ["session", "memories", `memories/sessions?q=${WORD}`]) await hidden("GET", `/api/${path}`);
    await missing("GET", `/api/sessions/${trial.sessionId}`);
    await who.send("POST", "/v1/traces", traceSaying("other words"));
    await record(who, "other words");
    await hidden("POST", "/api/prompt", { text: "any words?", requestId: "r1" });
    expect(JSON.stringify(product.model.lastRequest)).not.toContain(WORD);
    await hidden("GET", "/api/sessions");
    // A file that names the owner's session makes one of the importer's own.
    const headers = { authorization: `Bearer ${who.token}` };
    const imported = await (
      await fetch(`${product.url}/api/sessions/import`, { method: "POST", headers, body: exported })
    ).json();
    expect((await sessionsOf(who)).map(({ id }) => id)).toContain(imported.sessions[0].id);
  }
  const withoutState = (list) => list.map(({ id, updatedAt }) => [id, updatedAt]);
  expect(withoutState(await sessionsOf(owner))).toEqual(withoutState(before));
  expect(await owner.call("getMemory", { id: memory.id })).toEqual(memory);
  expect((await owner.call("listKeptCases")).cases).toEqual([kept]);
});
