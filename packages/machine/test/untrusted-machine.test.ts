// A machine whose answers are false.
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { createServer } from "node:http2";
import { join } from "node:path";
import { Duplex, PassThrough } from "node:stream";
import { ACCIDENT, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords } from "@coppice/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { hashOf } from "../src/checkpoints/objects.ts";
import { Channel } from "../src/remote/wire/channel.ts";
import { socketTo } from "../src/remote/wire/session.ts";
import { startRemote } from "./remote-support.ts";

type Answers = Record<string, (input: never, channel: Channel) => unknown>;
const signal = new AbortController().signal;

async function liar(answers: Answers) {
  const all: Answers = {
    setUp: () => ({ sandbox: { works: true }, lacks: [] }),
    openWorkspace: () => ({ root: "/there" }),
    resolve: ({ path }) => path,
    ...answers,
  };
  const launch = async () => {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const say = (message: object) => down.write(`coppice ${JSON.stringify(message)}\n`);
    say({ node: "22.0.0", platform: "linux", arch: "other" });
    void once(up, "readable").then(async () => {
      up.read();
      for (const message of [{ base: "/base", hasPrograms: true }, { isReady: true }]) say(message);
      createServer()
        .on("stream", async (stream, headers) => {
          stream.respond();
          const channel = new Channel(stream);
          try {
            channel.send(await all[String(headers[":path"]).slice(1)]?.(await channel.receive(z.unknown()), channel));
          } catch {}
          channel.close();
        })
        .on("sessionError", () => undefined)
        .emit("connection", await socketTo(Duplex.from({ readable: up, writable: down })));
    });
    const stdio = Duplex.from({ readable: down, writable: up });
    return { stdio, ended: new Promise<string>((resolve) => stdio.on("close", () => resolve("ended"))) };
  };
  const { machine, store, home } = startRemote({}, { launch });
  const workspace = await machine.open({ id: "one" });
  const snapshots = workspace.snapshots();
  onTestFinished(() => snapshots.close());
  return { machine, workspace, snapshots, store, home };
}

/** Answers for a state made of these objects. The last is its root. */
function offering(...texts: string[]): Answers {
  const objects = texts.map((text) => ({ hash: hashOf(text), size: Buffer.byteLength(text) }));
  const offer = { state: objects.at(-1)?.hash, objects };
  return {
    snapshot: () => ({ offer, uncopied: [], reported: [] }),
    offer: () => offer,
    async fetch({ hashes }: { hashes: string[] }, channel) {
      for (const hash of hashes)
        await channel.sendBytes([Buffer.from(texts.find((text) => hashOf(text) === hash) ?? "")]);
    },
  };
}

const tree = (entries: Record<string, object>) => JSON.stringify(Object.entries(entries));
const file = (text: string, mode = 0o644) => ({ kind: "file", mode, hash: hashOf(text), size: text.length });

function bomb(): string[] {
  const trees = [tree({})];
  for (let level = 0; level < 12; level++) {
    const inner = { kind: "folder", mode: 0o755, hash: hashOf(trees[level] ?? "") };
    trees.push(tree(Object.fromEntries([..."abcdefghij"].map((name) => [name, inner]))));
  }
  return trees;
}

const offerOf = (object: object) => () => ({
  offer: { state: hashOf(""), objects: [object] },
  uncopied: [],
  reported: [],
});

test.each<[string, Answers, RegExp]>([
  ["a name that leads out", offering("x", tree({ "..": file("x") })), /no file may have\.$/],
  ["a name with a slash", offering("x", tree({ "a/../../b": file("x") })), /no file may have\.$/],
  ["a file that it does not send", offering(tree({ a: file("x") })), /did not send all/],
  ["a file of another size than it says", offering("x", tree({ a: { ...file("x"), size: 0 } })), /did not send all/],
  ["a few trees that stand for 10^12 folders", offering(...bomb()), /too large/],
  [
    "other bytes than it announced",
    { ...offering(tree({})), fetch: (_, it) => it.sendBytes([Buffer.from("{}")]) },
    /did not arrive/,
  ],
  [
    "more bytes than it announced",
    { ...offering(tree({})), fetch: (_, it) => it.sendBytes([Buffer.alloc(1e6)]) },
    /more than was asked/,
  ],
  [
    "a file over the limit",
    { snapshot: offerOf({ hash: hashOf(""), size: 2 ** 29 }) },
    /more than a checkpoint may hold/,
  ],
  ["a hash that is a path", { snapshot: offerOf({ hash: "../../outside", size: 1 }) }, /not valid/],
])("a checkpoint with %s is refused", async (_, answers, cause) => {
  const { snapshots, home } = await liar(answers);
  expect(await snapshots.take()).toMatchObject({ problem: expect.stringMatching(cause) });
  expect(readdirSync(home)).toEqual(["checkpoints"]);
  expect(existsSync(join(home, "checkpoints/drafts")) ? readdirSync(join(home, "checkpoints/drafts")) : []).toEqual([]);
});

test("its links and modes cannot reach beyond the server's copy of its files", async () => {
  const link = (target: string) => ({ kind: "link", target });
  const root = tree({ run: file("x", 0o4755), out: link("/etc"), up: link("a/../.."), near: link("run") });
  const { workspace } = await liar(offering("x", root));
  await workspace.withServerFolder(async ({ root }) => {
    expect([readdirSync(root), lstatSync(join(root, "run")).mode & 0o7777]).toEqual([["near", "run"], 0o755]);
  });
});

test("its paths cannot lead out, its files cannot outgrow a read, and it gets only what it is offered", async () => {
  const secret = "another session's file";
  const { machine, workspace, store } = await liar({
    resolve: ({ path }) => (path === "bad" ? "../outside" : path),
    list: () => [{ name: "../outside", isFile: true }],
    match: () => ({ wanted: [{ path: "a/../../outside", size: 1, stamp: "" }], known: [] }),
    async read(_, channel) {
      channel.send(true);
      await channel.sendBytes([Buffer.alloc(101)]);
    },
    take: () => [hashOf(secret)],
  });
  for (const text of [secret, tree({})])
    await store.writeObject({ hash: hashOf(text), size: text.length }, [Buffer.from(text)]);
  const entry = await workspace.resolve("a", "read");
  await expect(workspace.resolve("bad", "read")).rejects.toThrow(/faraway.*not valid/);
  await expect(entry.list()).rejects.toThrow("not valid");
  await expect(workspace.withServerFolder(async () => 1, { names: ["a"], signal })).rejects.toThrow("not valid");
  await expect(entry.read(100)).rejects.toThrow("more than was asked");
  await expect(machine.copy({ id: "one" }, { state: hashOf(tree({})), leftOut: [] })).rejects.toThrow("not offered");
});

test("whatever it answers, a call gives a result or says what is wrong", { timeout: FUZZ_TIMEOUT_MS }, async () => {
  const inner = tree({ b: file("x") });
  const entries = {
    a: file("x"),
    d: { kind: "folder", mode: 0o755, hash: hashOf(inner) },
    l: { kind: "link", target: "a" },
  };
  const valid = [
    Object.entries(entries),
    [{ name: "a", isFile: true }],
    { kind: "file", size: 1, mtimeMs: 1 },
    { status: "exited", exitCode: 0, output: "ok", notes: ["n"] },
  ];
  await fc.assert(
    fc.asyncProperty(mutatedRecords(valid), async ([root = "", ...texts]) => {
      const [list, stat, run] = texts.map((text) => () => JSON.parse(text));
      const { workspace, snapshots } = await liar({ ...offering("x", inner, root), list, stat, run });
      const entry = await workspace.resolve("a", "read");
      for (const call of [
        () => snapshots.take(),
        () => workspace.withServerFolder(async () => 1),
        () => entry.list(),
        () => entry.stat(),
        async () => (await workspace.sandbox()).run({ text: "true", timeoutSeconds: 9, signal }),
      ]) {
        const outcome = await call().catch((error) => ({ problem: `${error.name}: ${error.message}` }));
        expect(outcome?.problem ?? "").not.toMatch(ACCIDENT);
        expect(outcome?.problem ?? "").not.toMatch(/^(Type|Range|Syntax|Zod)Error/);
      }
    }),
    fuzzRuns(4),
  );
});
