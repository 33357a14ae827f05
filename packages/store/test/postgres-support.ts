import { once } from "node:events";
import { connect, createServer } from "node:net";
import { sharePostgres } from "@coppice/testing";
import { afterAll, beforeEach, onTestFinished } from "vitest";
import { Database, PostgresStore } from "../src/postgres/index.ts";

/** Gives each test of the file an empty database, in the object that it returns. */
export function usePostgres() {
  const postgres = sharePostgres(afterAll);
  const current = { server: undefined, url: "", sql: undefined };
  beforeEach(async (test) => {
    const server = await postgres(test);
    Object.assign(current, { server }, await server.newDatabase());
  });
  return current;
}

export async function openStore(url) {
  const database = await Database.open(url);
  onTestFinished(() => database.close());
  return Object.assign(new PostgresStore(database), { database });
}

/** A way to the database that can fail as a network does. `sent` is what the clients wrote, piece by piece. */
export async function relayTo(url) {
  const target = new URL(url);
  const relay = { url: "", sent: [], isSilent: false, losesAnswerTo: undefined };
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    let isDoomed = false;
    for (const socket of [near, far]) socket.on("error", () => {}).on("close", () => [near.destroy(), far.destroy()]);
    near.on("data", (bytes) => {
      relay.sent.push(bytes);
      if (relay.losesAnswerTo && bytes.includes(relay.losesAnswerTo))
        [isDoomed, relay.losesAnswerTo] = [true, undefined];
      if (!relay.isSilent) far.write(bytes);
    });
    far.on("data", (bytes) => (isDoomed ? near.destroy() : near.write(bytes)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  relay.url = url.replace(`:${target.port}/`, `:${server.address().port}/`);
  return relay;
}
