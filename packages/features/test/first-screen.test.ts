// A session's excerpt against the session opened whole. Excerpts are made small here, so that short logs have them.
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalMachine } from "@coppice/machine";
import { LocalQueue, RunReports, Sessions } from "@coppice/runs";
import { FileStore } from "@coppice/store";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { at, entry, header, run, runEnd } from "../../session/test/records.ts";
import { linesOf } from "../../store/test/support.ts";
import { Forks, SessionViews } from "../src/index.ts";

const SIZE = { first: 3, last: 6 };
const NO_EXCERPTS = { first: Infinity, last: 0 };
const HASH = "a".repeat(64);

function scratch() {
  const root = mkdtempSync(join(tmpdir(), "coppice-excerpt-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return { root, log: join(root, "s.jsonl"), excerpt: join(root, "s", ".excerpt") };
}

async function start(root, size = SIZE) {
  const [store, queue] = [await FileStore.open(root, size), new LocalQueue()];
  const sessions = new Sessions(store, queue, new LocalMachine(undefined, { sessionsFolder: root, hidden: [] }));
  const settings = { after: async (last) => ({ model: last?.start.id }) };
  const catalog = { policyOf: ({ permissions }) => ({ mode: permissions }) };
  const machines = { find: async () => undefined, folderOf: () => "", statusOf: () => undefined };
  return {
    sessions,
    reads: vi.spyOn(store, "read").mock.calls,
    views: new SessionViews(store, queue, sessions, settings, catalog, machines),
    reports: new RunReports(store, queue, sessions),
    forks: new Forks(sessions),
    stop: () => sessions.close().then(() => store.close()),
  };
}

async function answerOf(server, question) {
  return JSON.parse(JSON.stringify(await question(server).catch(({ message }) => ({ refused: message }))));
}

/** Asks a server that has just started. */
async function ask(root, question) {
  const server = await start(root);
  const json = await answerOf(server, question);
  await server.stop();
  return { json, hasOpened: server.reads.length > 0 };
}

async function firstScreen({ views, reports, forks }) {
  const [overview, path] = [await views.overview("s"), await views.path("s", { limit: 2 })];
  const outlines = await Promise.all(path.runs.map(({ runId }) => reports.outline(runId)));
  return [overview, path, outlines, await views.tree("s", { offset: 0, limit: SIZE.first }), await forks.list("s")];
}

/** Each step is a run of two entries, with something else that a log may hold. */
function recordsOf(steps) {
  const ids = [];
  return steps.map(({ extra, pick }, number) => {
    const [runId, asked, answered, timestamp] = [`s.r${number}`, `q${number}`, `a${number}`, at(number)];
    const other = ids[pick % ids.length] ?? null;
    const parentId = extra === "branch" || extra === "fork" ? other : (ids.at(-1) ?? null);
    ids.push(asked, answered);
    const kind = { fork: { fork: true, forkId: `f${pick % 2}` }, recorded: { recorded: { role: "main" } } }[extra];
    const usage = { input: pick % 100, output: 1 };
    const content = [{ type: "text", text: `It is ${pick}.5.` }];
    const todos = [{ text: `Do ${number}`, status: "active" }];
    const message =
      extra === "todos"
        ? { role: "toolResult", toolCallId: "c", toolName: "todo", isError: false, content, details: { todos } }
        : { role: "assistant", model: "m", stopReason: "stop", usage, content };
    const after = {
      leaf: { type: "leaf", timestamp, leafId: other },
      label: { type: "label", timestamp, entryId: other ?? asked, label: `l${number}` },
      title: { type: "title", timestamp, title: `t${number}` },
      permissions: { type: "permissions", timestamp, mode: "ask" },
      checkpoint: { type: "checkpoint", timestamp, entryId: answered, state: HASH, changed: 2 },
      restore: { type: "restore", timestamp, id: `x${number}`, before: HASH, target: HASH },
      revised: { type: "span", timestamp, key: `k${number}`, revised: [entry(other ?? asked, null, runId, "Later")] },
    }[extra];
    const end = { ...runEnd(runId, answered), status: extra === "failed" ? "failed" : "completed" };
    const entries = [entry(asked, parentId, runId), { ...entry(answered, asked, runId), message }];
    return [run(runId, parentId, kind), ...entries, end, ...(after ? [after] : [])];
  });
}

const EXTRAS = "branch fork recorded todos failed leaf label title permissions checkpoint restore revised";
const steps = fc.subarray(EXTRAS.split(" "), { maxLength: 6 }).chain((extras) => {
  const step = fc.record({ extra: fc.constantFrom(...extras, ...Array(20).fill("")), pick: fc.nat(9999) });
  return fc.array(step, { minLength: 45, maxLength: 60 });
});
const plain = (count) => recordsOf(Array(count).fill({ pick: 1 }));

test("a server that has just started answers from an excerpt as it would from the whole log", async () => {
  const { root, log } = scratch();
  const seen = { quick: 0, warned: 0, opened: 0 };
  await fc.assert(
    fc.asyncProperty(steps, fc.array(fc.nat(), { maxLength: 2 }), fc.nat(9), async (steps, damaged, appended) => {
      const runs = recordsOf(steps);
      const later = runs.splice(runs.length - appended);
      const lines = [header(), ...runs.flat()].map((record) => JSON.stringify(record));
      for (const pick of damaged) lines[pick % lines.length] = pick % 3 ? '{"type":"mess' : lines[2];
      writeFileSync(log, linesOf(lines));
      const writer = await start(root);
      await writer.sessions.use("s", (session) => session.append(...later.flat()));
      await writer.stop();

      const number = steps[0].pick % steps.length;
      const questions = [
        firstScreen,
        ({ views }) => views.overview("s"),
        ({ views }) => views.path("s", { limit: 1 + (number % 9) }),
        ({ views }) => views.path("s", { to: `a${number}`, limit: 2 }),
        ({ views }) => views.path("s", { to: "unknown", limit: 2 }),
        ({ views }) => views.tree("s", { offset: number % 2, limit: 2 + (number % 3) }),
        ({ reports }) => reports.summary(`s.r${number}`),
        ({ reports }) => reports.findings(`s.r${steps.length - 1}`),
      ];
      const whole = await start(root, NO_EXCERPTS);
      await whole.sessions.use("s", () => undefined);
      for (const question of questions) {
        const { json, hasOpened } = await ask(root, question);
        expect(json).toEqual(await answerOf(whole, question));
        if (hasOpened) seen.opened++;
        else if (question === firstScreen) seen[json[0].warnings.length ? "warned" : "quick"]++;
      }
      await whole.stop();
    }),
    { seed: 21, numRuns: 30 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(0);
}, 120_000);

/** Keeps the size and the time of the last change, as a careful editor might. */
function editByHand(log) {
  const { atime, mtime } = statSync(log);
  writeFileSync(log, readFileSync(log, "utf8").replace('"text":"q0"', '"text":"Q0"'));
  utimesSync(log, atime, mtime);
}

test.each([
  ["deleted", "q0", ({ excerpt }) => rmSync(excerpt)],
  ["cut short", "q0", ({ excerpt }) => writeFileSync(excerpt, readFileSync(excerpt).subarray(0, 99))],
  [
    "changed",
    "q0",
    ({ excerpt }) => writeFileSync(excerpt, readFileSync(excerpt, "latin1").replaceAll("q0", "Z0"), "latin1"),
  ],
  ["older than an edit of the log", "Q0", ({ log }) => editByHand(log)],
])("an excerpt that is %s is not used, and is made again", async (_, title, spoil) => {
  const files = scratch();
  writeFileSync(files.log, linesOf([header(), ...plain(30).flat()]));
  await ask(files.root, firstScreen);
  spoil(files);
  for (const hasOpened of [true, false])
    expect(await ask(files.root, ({ views }) => views.overview("s"))).toMatchObject({ json: { title }, hasOpened });
});

test("a session whose log was edited while it was open leaves no excerpt, and a deleted one leaves nothing", async () => {
  const { root, log, excerpt } = scratch();
  const runs = plain(31);
  writeFileSync(log, linesOf([header(), ...runs.slice(0, 30).flat()]));
  const server = await start(root);
  await server.sessions.use("s", async (session) => {
    await session.saveExcerpt();
    editByHand(log);
    await session.append(...runs[30]);
  });
  await server.stop();
  expect((await ask(root, ({ views }) => views.overview("s"))).json).toMatchObject({ title: "Q0", entryCount: 62 });

  const answer = await ask(root, async ({ sessions, views }) => {
    await views.overview("s");
    await sessions.use("s", (session) => sessions.delete(session));
    return views.overview("s");
  });
  expect([answer.json, existsSync(excerpt)]).toEqual([{ refused: expect.stringMatching(/no session/) }, false]);
});
