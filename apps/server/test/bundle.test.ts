import { createHash } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { eventfulSession, PROJECT, privateTo } from "./sharing-support.ts";
import { ask, eventsOf, raw, sessionOf, sharedProduct, take } from "./support.ts";

const [source, target] = [await sharedProduct({ files: PROJECT }), await sharedProduct()];
symlinkSync(source.home, join(source.folder, "outside"));
const { id, first, second } = await eventfulSession(source);
await source.client.call("uploadFile", { id, path: "data.csv", file: new Blob(["n\n1\n"]) });
writeFileSync(join(source.folder, "by-hand.txt"), "later");
const path = join(source.scratch, "session.zip");
const exported = await source.run(["export", id, "-o", path]);
const bundle = readFileSync(path);

const bringIn = (bytes: Uint8Array) => target.client.call("importSessions", { file: new Blob([bytes]) });
const fileAt = async (sessionId: string, name: string) =>
  (await raw(target, `/api/sessions/${sessionId}/files/${name}`)).text;
const hashOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");
const LOG = "sessions/0/log.jsonl";

/** The bundle with other parts, and a manifest that agrees with them. */
function forged(change: (parts: Record<string, Uint8Array>, add: (name: string, ...lines: object[]) => void) => void) {
  const parts = unzipSync(bundle);
  change(parts, (name, ...lines) => {
    parts[name] = strToU8(strFromU8(parts[name]) + lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  });
  const manifest = JSON.parse(strFromU8(parts["coppice-bundle.json"]));
  for (const name of Object.keys(manifest.sha256)) manifest.sha256[name] = hashOf(parts[name]);
  return zipSync({ ...parts, "coppice-bundle.json": strToU8(JSON.stringify(manifest)) });
}

/** With one more checkpoint, whose root `make` builds from trees. */
const withState = (make: (tree: (entries: unknown[]) => string) => string) =>
  forged((parts, add) => {
    const state = make((entries) => {
      const bytes = strToU8(JSON.stringify(entries));
      parts[`objects/${hashOf(bytes)}`] = bytes;
      return hashOf(bytes);
    });
    add(LOG, { type: "checkpoint", timestamp: "", entryId: null, state });
  });

test("a bundle holds nothing private, and says what it left out", () => {
  const everything = Object.values(unzipSync(bundle)).map((bytes) => strFromU8(bytes));
  for (const words of privateTo(source)) expect(everything.join("\n")).not.toContain(words);
  for (const note of [
    /Secret files.*\.env/,
    /Ignored.*private/,
    /no text: dump.bin/,
    /masked: config.js/,
    /Links.*outside/,
  ])
    expect(exported.stderr).toMatch(note);
});

test("another Coppice gets the session whole, once, and can go back, replay and go on", async () => {
  const { sessions, warnings } = await bringIn(bundle);
  const copyId = sessions[0].id;
  const own = (runId: string) => runId.replace(id, copyId);
  const call: typeof target.client.call = (...args) => target.client.call(...args);
  const copy = await sessionOf(target, copyId);
  expect(warnings.join()).toContain(".env");
  expect(copy.entries.map((entry) => entry.id)).toEqual(second.entries.map((entry) => entry.id));
  expect(copy.events.map(({ type, seq }) => [type, seq])).toEqual(second.events.map(({ type, seq }) => [type, seq]));
  const deltas = (await eventsOf(target, own(first.runId))).flatMap((event) =>
    event.type === "message_update" && event.kind === "text" ? event.delta : [],
  );
  expect(deltas.join("")).toMatch(/^See \S+workspace\/a.txt and \[redacted]$/);

  const bodiesOf = async ({ client }: typeof source, runId: string) =>
    (await client.call("runRequests", { id: runId })).requests.map(({ body }) => body as { messages: unknown[] });
  const [sent, brought] = [await bodiesOf(source, second.runId), await bodiesOf(target, own(second.runId))];
  const lastOf = ({ messages, ...rest }: (typeof sent)[0]) => [messages.length, messages.at(-1), rest];
  expect(brought.map(lastOf)).toEqual(sent.map(lastOf));
  expect((await call("getRun", { id: own(first.runId) })).findings).toMatchObject([{ kind: "tool_failed" }]);
  const child = copy.events.find((event) => event.type === "subagent");
  expect((await call("runRequests", { id: child?.childRunId ?? "" })).requests).toHaveLength(2);
  expect((await call("sessionOverview", { id: child?.childSessionId ?? "" })).subagent?.runId).toBe(own(second.runId));
  const artifact = copy.events.find((event) => event.type === "artifact");
  expect((await raw(target, artifact?.url ?? "")).text).toBe("<p>chart</p>");

  const present = await Promise.all(
    ["a.txt", "by-hand.txt", "data.csv", "config.js"].map((name) => fileAt(copyId, name)),
  );
  expect(present).toEqual(["two", "later", "n\n1\n", 'connect("[redacted]")\n']);
  const { files } = await call("diff", { id: copyId, query: { from: first.leafId ?? "" } });
  expect(files.map((file) => file.path)).toEqual(["a.txt", "report.html"]);
  const replayed = await take(target.client.replay(copyId));
  expect(replayed.map(({ type }) => type)).toEqual(["skipped", "same", "same", "skipped", "same", "done"]);
  expect((await ask(target, { sessionId: copyId, parentId: first.leafId, text: "again" })).status).toBe("completed");
  expect([await fileAt(copyId, "a.txt"), target.model.lastRequest?.temperature]).toEqual(["one", 0.25]);

  const again = await (await source.client.download("exportSession", { id, query: { format: "bundle" } })).bytes();
  expect(await bringIn(again)).toMatchObject({ sessions: [{ id: copyId, entries: 0 }], counts: { unchanged: 1 } });
});

test("nothing in a bundle names a folder, an owner, a mode, a command or another session", async () => {
  const other = await ask(target, { text: "another session" });
  const { sessions } = await bringIn(
    forged((parts, add) => {
      const claims = `"workspace":"/","owner":"x","permissions":"allow","machine":"m","workspaceOf":"${other.sessionId}",`;
      const log = strFromU8(parts[LOG])
        .replace("{", `{${claims}`)
        .replaceAll('"fork":false', '"fork":false,"check":"touch x"');
      parts[LOG] = strToU8(log.replace(/"childSessionId":"[^"]+"/g, `"childSessionId":"${other.sessionId}"`));
      add(LOG, { type: "permissions", timestamp: "", mode: "allow", rules: [] });
    }),
  );
  const stored = readFileSync(target.logPath(sessions[0].id), "utf8");
  expect(stored).not.toMatch(
    new RegExp(`"(workspace|workspaceOf|owner|permissions|machine|check)"|${other.sessionId}`),
  );
});

test("a bad bundle is refused with its cause, and leaves nothing behind", async () => {
  await target.client.call("collectGarbage");
  const stored = async () => [
    readdirSync(join(target.home, "sessions")).filter((name) => !name.startsWith(".")),
    await target.client.call("diskUse"),
  ];
  const before = await stored();
  const folder = (hash: string) => ({ kind: "folder", mode: 0o755, hash });
  const known = `objects/${hashOf(strToU8("one"))}`;
  const request = { runId: first.runId, requestId: "r", purpose: "plan", timestamp: "", protocol: "demo" };
  const cases: [RegExp, Uint8Array][] = [
    [/zip is damaged/, bundle.subarray(0, -100)],
    [/does not match its hash/, zipSync({ ...unzipSync(bundle), [LOG]: strToU8("{}\n") })],
    [
      /does not match its hash/,
      forged(
        (parts, add) =>
          void add(LOG, { type: "title", timestamp: "", title: "t" }) ??
          Object.assign(parts, { [known]: strToU8("ONE") }),
      ),
    ],
    // The first import has brought this one, so the server has it.
    [/lacks the file/, forged((parts) => delete parts[known])],
    [/Upgrade Coppice/, zipSync({ "coppice-bundle.json": strToU8('{"version":2}') })],
    [/leads outside/, forged((_, add) => add(LOG, { type: "upload", path: "../x", size: 1, timestamp: "" }))],
    [/no file may have/, withState((tree) => tree([["..", folder(tree([]))]]))],
    [
      /link leads outside/,
      withState((tree) =>
        tree([
          ["a", { kind: "link", target: "." }],
          ["b", { kind: "link", target: "a/.." }],
        ]),
      ),
    ],
    [/special permissions/, withState((tree) => tree([["a", { ...folder(tree([])), mode: 0o4755 }]]))],
    [
      /too large/,
      withState((tree) =>
        Array.from({ length: 40 }).reduce<string>(
          (hash) =>
            tree([
              ["a", folder(hash)],
              ["b", folder(hash)],
            ]),
          tree([]),
        ),
      ),
    ],
    [
      /4 GiB of requests/,
      forged((_, add) =>
        add(
          "sessions/0/requests.jsonl",
          { ...request, body: [{ name: "a", value: "x".repeat(2 ** 22) }] },
          ...Array(2000).fill({ ...request, body: [{ name: "a" }] }),
        ),
      ),
    ],
  ];
  for (const [cause, bytes] of cases) await expect(bringIn(bytes), String(cause)).rejects.toThrow(cause);
  expect(await stored()).toEqual(before);
});

test("the HTML export has settings, findings, costs, checks and a sub-agent's steps", async () => {
  const body = { sessionId: id, variants: [{ text: "x" }, { text: "y" }], check: "echo '<b>no</b>'; exit 3" };
  for (const { runId } of (await source.client.call("startForks", { body })).runs) await eventsOf(source, runId);
  const { text } = await raw(source, `/api/sessions/${id}/export?format=html`);
  for (const part of [
    "<dt>temperature</dt><dd>0.25",
    "<b>tool failed</b>",
    "400 tokens in, 40 out",
    "exit code 3",
    "&lt;b&gt;no",
  ])
    expect(text).toContain(part);
  expect(text).toMatch(/sub-agent's steps.*write_file/s);
});
