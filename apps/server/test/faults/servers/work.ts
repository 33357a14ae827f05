import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiError, Client } from "@coppice/client";
import { ExperimentClaims, MemoryClaims, postAsAgent, RecordingClaims } from "../claims.ts";
import type { User } from "./user.ts";

type Work = (user: User) => Promise<unknown>;

const unless = (code: string) => (error: ApiError) => error.code === code || Promise.reject(error);

/** For a request with no `requestId`. Gives whether a try that got 503 may still take effect. */
async function mayRecur({ fleet }: User, ask: (client: Client) => Promise<unknown>): Promise<boolean> {
  let may = false;
  await fleet.patiently(({ client }) =>
    ask(client).catch((error) => {
      may ||= error.message.includes("may still take effect");
      throw error;
    }),
  );
  return may;
}

const approval: Work = async (user) => {
  const { fleet, id, dice } = user;
  const setMode = async (permissions: "ask" | "allow") => {
    if (await mayRecur(user, (client) => client.call("changeSession", { id, body: { permissions } })))
      user.isDone = true;
  };
  await setMode("ask");
  if (user.isDone) return;
  const decisions = new Map<string, "allow" | "deny">();
  const events = await user.run("work", async (event) => {
    if (event.type !== "tool_permission" || event.action !== "ask") return;
    const { runId, toolCallId } = event;
    const decision = decisions.get(toolCallId) ?? (dice.oneIn(3) ? "deny" : "allow");
    decisions.set(toolCallId, decision);
    await fleet.call("answerApproval", { id: runId, toolCallId, body: { decision } }).catch(unless("not_waiting"));
  });
  for (const call of user.filesOf(events).keys()) assert.equal(decisions.get(call), "allow", `${call} ran unapproved`);
  await setMode("allow");
};

const steering: Work = (user) => {
  const at = user.dice.below(25) + 1;
  return user.run("work", async ({ runId: id, seq }) => {
    if (seq !== at) return;
    const text = user.text("work");
    const body = { text, requestId: `${user.id} ${text}` };
    await user
      .impatiently((client, signal) => client.call("steerRun", { id, body, signal }))
      .then(
        () => user.texts.push(text),
        async (error) => (await unless("run_over")(error)) && user.refused.push(text),
      );
  });
};

const cancel: Work = (user) => {
  const at = user.dice.below(25) + 1;
  return user.run("work", ({ runId: id, seq }) => seq === at && user.fleet.call("cancelRun", { id }), "cancelled");
};

const upload: Work = async (user) => {
  const path = user.text("upload");
  const content = `${path}\n`.repeat(10_000);
  const file = new Blob([content]);
  if (await mayRecur(user, (client) => client.call("uploadFile", { id: user.id, path, file }))) user.isDone = true;
  for (const files of [user.files, user.uploads]) files.set(path, content);
};

const restore: Work = async (user) => {
  const { id, history, dice } = user;
  if (!history.length) return user.run("work");
  const { leafId, files } = dice.pick(history);
  for (const ask of [
    (client: Client) => client.call("branch", { body: { sessionId: id, leafId } }),
    (client: Client) => client.call("restore", { id, body: { entryId: leafId } }),
  ])
    if (await mayRecur(user, ask)) user.isDone = true;
  // Newer uploads stay.
  user.files = new Map([...files, ...user.uploads]);
  assert.equal((await user.session()).leafId, leafId, "A leaf move is lost");
};

const forks: Work = async (user) => {
  const from = user.history.at(-1);
  if (!from) return user.run("work");
  const variants = [{ text: user.text("work") }, { text: user.text("work") }];
  const body = { sessionId: user.id, parentId: from.leafId, variants, requestId: `${user.id} ${variants[0].text}` };
  const { runs } = await user.impatiently((client, signal) => client.call("startForks", { body, signal }));
  user.texts.push(...variants.map(({ text }) => text));
  for (const events of await Promise.all(runs.map(({ runId }) => user.follow(runId)))) {
    user.checkEnd(events);
    const [files, unsure] = [new Map(from.files), new Set(user.unsure)];
    for (const path of user.uploads.keys()) if (!files.has(path)) unsure.add(path);
    for (const [name, isMade] of user.filesOf(events))
      if (isMade) files.set(name, `${name}\n`);
      else unsure.add(name);
    const last = events.findLast((event) => event.type === "message_end");
    if (events.at(-2)?.type !== "error") await user.checkFiles(files, last?.entryId, unsure);
  }
};

const memory: Work = async (user) => {
  const claims = new MemoryClaims(user.fleet, user.id);
  await claims.add(user.text(`Kept_${user.id}`).replace(" ", "_"));
  await user.run("remember");
  await claims.check((await user.session()).entries);
};

const experiment: Work = async ({ fleet }) => {
  const claims = new ExperimentClaims(fleet);
  await claims.start({ tools: ["bash"] });
  await claims.check();
};

const recording: Work = async (user) => {
  const { fleet } = user;
  const name = user.text(user.id).replace(" ", "-");
  const claims = new RecordingClaims(fleet, name, (path, body) =>
    fleet.patiently(({ url }) => postAsAgent(url + path, body)),
  );
  await claims.converse("buy 1");
  // A server may die before it has written the last request. The next one brings all of it again.
  for (let more = 2; ; more++) {
    await claims.converse(`talk ${more}`);
    await sleep(200);
    if (await claims.isWhole()) break;
    assert(more < 10, `The recording ${name} stays incomplete`);
  }
};

export const KINDS = {
  run: (user) => user.run("work"),
  subagent: (user) => user.run("delegate"),
  ...{ approval, steering, cancel, upload, restore, forks, memory, experiment, recording },
} satisfies Record<string, Work>;
