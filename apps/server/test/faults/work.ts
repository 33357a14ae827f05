import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type RunStreamEvent, SessionResponse } from "@coppice/protocol";
import { contentsOf, writeFiles } from "@coppice/testing";
import type { Dice } from "./dice.ts";
import { experiment, memory, recording, subagent } from "./feature-work.ts";
import type { Witness } from "./witness.ts";

export interface Work {
  /** What the fault strikes. Each event that it is shown goes to `step`. */
  perform(step: (event: RunStreamEvent) => void): Promise<unknown>;
  /** For work that is no run. */
  wasCutShort?(): Promise<boolean>;
  /** What must hold afterwards, beside what holds for every session. */
  check?(): Promise<void>;
}

export type Prepare = (witness: Witness, dice: Dice) => Promise<Work>;

const run: Prepare = async (witness) => ({ perform: (step) => witness.run("work", step) });

const approval: Prepare = async (witness, dice) => {
  const { client } = witness.product;
  await client.call("changeSession", { id: witness.id, body: { permissions: "ask" } });
  const allowed = witness.ledger;
  let asked: { id: string; toolCallId: string } | undefined;
  return {
    perform: (step) =>
      witness.run("work", async (event) => {
        step(event);
        if (event.type !== "tool_permission" || event.action !== "ask") return;
        asked = { id: event.runId, toolCallId: event.toolCallId };
        const decision = dice.oneIn(3) ? "deny" : "allow";
        if (decision === "allow") allowed.push(event.toolCallId);
        await client.call("answerApproval", { ...asked, body: { decision } });
      }),
    async check() {
      if (asked)
        await assert.rejects(client.call("answerApproval", { ...asked, body: { decision: "allow" } }), { status: 409 });
      for (const id of witness.ledger) assert(allowed.includes(id), `${id} ran without approval`);
    },
  };
};

const steering: Prepare = async (witness) => ({
  perform: (step) =>
    witness.run("work", async (event) => {
      step(event);
      if (event.type !== "turn_start" || event.turn > 1) return;
      const { text } = witness.prompt("talk");
      const body = { text, requestId: `${witness.id} ${text}` };
      await witness.product.client.call("steerRun", { id: event.runId, body }).then(
        () => witness.texts.push(text),
        (error) => error.code === "run_over" || Promise.reject(error),
      );
    }),
});

const compaction: Prepare = async (witness) => {
  await witness.run("work");
  await witness.run("talk");
  const compact = () => witness.product.client.call("compact", { id: witness.id, body: {} });
  return { perform: async (step) => witness.follow((await compact()).runId, step) };
};

const forks: Prepare = async (witness) => {
  const { client } = witness.product;
  const before = [(await witness.session()).leafId, witness.ledger];
  return {
    async perform(step) {
      const variants = [witness.prompt("work"), witness.prompt("work")];
      const { runs } = await client.call("startForks", { body: { sessionId: witness.id, variants } });
      witness.texts.push(...variants.map(({ text }) => text));
      const followed = runs.map(({ runId }) => witness.follow(runId, step));
      await Promise.allSettled(followed);
      await Promise.all(followed);
    },
    check: async () => assert.deepEqual([(await witness.session()).leafId, witness.ledger], before),
  };
};

/** An import of a new conversation, and then of more of it. */
const importing: Prepare = async ({ product: { client } }, dice) => {
  const title = `chat-${dice.below(2 ** 32)}`;
  const timestamp = "2026-01-01T00:00:00.000Z";
  const entries = Array.from({ length: 200 }, (_, index) => {
    const message = { role: "user", content: [{ type: "text", text: `${index} `.repeat(100) }] };
    return { type: "message", id: `e${index}`, parentId: index ? `e${index - 1}` : null, timestamp, message };
  });
  const header = { type: "session", version: 1, id: title, title, createdAt: timestamp };
  let acknowledged = 0;
  const bringIn = async (count: number) => {
    const lines = [header, ...entries.slice(0, count)].map((line) => JSON.stringify(line));
    await client.call("importSessions", { file: new Blob([lines.join("\n")]) });
    acknowledged = count;
  };
  const stored = async () => {
    const [found, copy] = (await client.call("listSessions", { query: { key: `import:coppice:${title}` } })).sessions;
    assert.equal(copy, undefined, "The conversation came in twice");
    return found && SessionResponse.parse(await client.call("getSession", { id: found.id }));
  };
  return {
    perform: () => bringIn(100).then(() => bringIn(200)),
    wasCutShort: async () => (await stored())?.entries.length !== 200,
    async check() {
      assert(((await stored())?.entries.length ?? 0) >= acknowledged, "An import is lost");
      await bringIn(200);
      const session = await stored();
      assert.equal(session?.leafId, "e199");
      assert(
        isDeepStrictEqual(
          session.messages,
          entries.map(({ message }) => message),
        ),
        "The messages differ",
      );
      assert.equal(
        (await client.call("prompt", { body: { sessionId: session.sessionId, text: "hi" } })).status,
        "completed",
      );
      await client.call("deleteSession", { id: session.sessionId });
    },
  };
};

function editByHand({ folder }: Witness, dice: Dice): Record<string, string> {
  for (let index = 0; index < 48; index++) {
    const path = index % 8 ? `${index}.txt` : `inner/${index}.txt`;
    if (dice.oneIn(4)) rmSync(join(folder, path), { force: true });
    else writeFiles(folder, { [path]: `${dice.below(2 ** 32)}\n`.repeat(50) });
  }
  return contentsOf(folder);
}

async function lastRestoreOf({ product, id }: Witness): Promise<string | undefined> {
  return (await product.client.call("sessionOverview", { id })).files.lastRestore?.id;
}

/** A restore over files that the user has changed, and of which there is no copy yet. */
const restore: Prepare = async (witness, dice) => {
  const { id, folder, product } = witness;
  const wanted = editByHand(witness, dice);
  await witness.run("talk");
  const entryId = (await witness.session()).leafId;
  const users = editByHand(witness, dice);
  const earlier = await lastRestoreOf(witness);
  const bring = () => product.client.call("restore", { id, body: { entryId } });
  let isDone = false;
  return {
    async perform() {
      isDone = !(await bring()).skipped.length;
    },
    wasCutShort: async () => ![wanted, users].some((whole) => isDeepStrictEqual(contentsOf(folder), whole)),
    async check() {
      const undo = await lastRestoreOf(witness);
      if (isDone) assert.deepEqual(contentsOf(folder), wanted, "A restore that was acknowledged is not whole");
      else if (undo !== earlier && dice.oneIn(2)) {
        await bring();
        assert.deepEqual(contentsOf(folder), wanted, "Restoring again did not finish the restore");
      }
      if (undo !== earlier) await product.client.call("restore", { id, body: { undo } });
      assert.deepEqual(contentsOf(folder), users, "The user's files are lost");
    },
  };
};

/** An upload over a file of which there is no copy yet. */
const upload: Prepare = async (witness, dice) => {
  const { id, folder, product } = witness;
  const [old, fresh] = [0, 1].map(() => `${dice.below(2 ** 32)}\n`.repeat(10_000));
  writeFiles(folder, { "data.txt": old });
  const read = () => readFileSync(join(folder, "data.txt"), "utf8");
  let isDone = false;
  return {
    async perform() {
      await product.client.call("uploadFile", { id, path: "data.txt", file: new Blob([fresh]) });
      isDone = true;
    },
    wasCutShort: async () => !isDone,
    async check() {
      assert(read() === fresh || (!isDone && read() === old), "An upload is lost, or half there");
      const undo = await lastRestoreOf(witness);
      if (read() === fresh && undo) await product.client.call("restore", { id, body: { undo } });
      assert(read() === old, "The file that an upload replaced is lost");
    },
  };
};

export const KINDS = {
  ...{ run, approval, steering, compaction, forks, import: importing, restore, upload },
  ...{ subagent, memory, experiment, recording },
};
export type Kind = keyof typeof KINDS;
