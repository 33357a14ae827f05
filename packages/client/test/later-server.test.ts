import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { Client } from "../src/index.ts";

async function typesFollowed(...bodies: object[]) {
  const events = bodies.map((body, index) => ({ ...body, runId: "r", seq: index + 1, timestamp: 0 }));
  const server = createServer((_, response) =>
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = new Client({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  const types: string[] = [];
  for await (const { type } of client.follow("r")) types.push(type);
  return types;
}

const done = { type: "run_done", status: "completed", answer: "" };

test("an event of a type that came with a later server is passed over", async () => {
  expect(await typesFollowed({ type: "turn_start", turn: 1 }, { type: "not_invented_yet" }, done)).toEqual([
    "turn_start",
    "run_done",
  ]);
});

test("a known event that is malformed still throws", async () => {
  await expect(typesFollowed({ type: "turn_start" }, done)).rejects.toThrow("turn");
});
