import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { LEDGER, LEDGER_END } from "./busy-model.ts";
import { ExperimentClaims, MemoryClaims, postAsAgent, RecordingClaims } from "./claims.ts";
import type { Prepare } from "./work.ts";

const LOOKS = 600;

export const subagent: Prepare = async (witness) => ({
  perform: (step) =>
    witness.run("delegate", (event) => {
      step(event);
      return event.type === "subagent" && witness.follow(event.childRunId, step);
    }),
});

export const memory: Prepare = async (witness) => {
  const claims = new MemoryClaims(witness.product.client, witness.id);
  const newText = () => witness.prompt("talk").text.replace("talk ", "Kept_");
  return {
    async perform(step) {
      await claims.add(newText());
      await witness.run("remember", step);
      await claims.addAndDelete(newText());
    },
    check: async () => claims.check((await witness.session()).entries),
  };
};

export const experiment: Prepare = async ({ product: { client } }) => {
  const claims = new ExperimentClaims(client);
  let isDone = false;
  return {
    async perform() {
      await claims.start({ tools: ["edit_file"] }, { [LEDGER]: LEDGER_END });
      await claims.check();
      isDone = true;
    },
    wasCutShort: async () => !isDone,
    check: () => claims.check(),
  };
};

export const recording: Prepare = async (witness) => {
  const { client, url } = witness.product;
  const name = `${witness.id}-${witness.prompt("talk").text.replace(" ", "-")}`;
  const claims = new RecordingClaims(client, name, (path, body) => postAsAgent(url + path, body));
  let isDone = false;
  return {
    async perform() {
      await claims.converse("buy 1");
      isDone = true;
    },
    wasCutShort: async () => !isDone,
    async check() {
      await claims.check();
      await claims.converse("buy 2");
      for (let look = 0; !(await claims.isWhole()); look++, await sleep(50))
        assert(look < LOOKS, "The recording stays incomplete");
    },
  };
};
