import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { Client } from "../src/index.ts";

test("a server that is slow to answer gives `timeout`, not `unreachable`, and is not asked again", async () => {
  let requests = 0;
  const server = createServer(() => requests++).listen(0, "127.0.0.1");
  await once(server, "listening");
  // The same timer as Node's five minutes, set short.
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => {
    setGlobalDispatcher(usual);
    server.close().closeAllConnections();
  });

  const client = new Client({ url: `http://127.0.0.1:${server.address().port}` });
  const asked = once(server, "request");
  await expect(client.call("startRun", { body: { text: "go" } })).rejects.toMatchObject({
    status: 408,
    code: "timeout",
  });
  await asked;
  expect(requests).toBe(1);
});
