import { appendFileSync } from "node:fs";
import { messagesOf, toolCallsOf } from "@coppice/protocol";
import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { ask, lastSent, ownProduct } from "./support.ts";

test("what lies far behind a summary is not sent, but its call ids stay taken and its uploads told", async () => {
  const product = await ownProduct();
  const sum = calling({ id: "first", name: "calculator", args: { expression: "1+1" } });
  const { sessionId } = await product.client.call("createSession", { body: {} });
  await fetch(product.client.url("uploadFile", { id: sessionId, path: "old.txt" }), { method: "PUT", body: "old" });
  product.model.script(sum, "two");
  let { leafId: parentId } = await ask(product, { sessionId, text: "add" });
  expect(String(lastSent(product))).toContain("old.txt");

  await product.kill();
  for (let n = 0; n < 1000; n++) {
    const content = [{ type: "text", text: `filler ${n}` }];
    const message = n % 2 ? { role: "assistant", content, model: "m", stopReason: "stop" } : { role: "user", content };
    const fields =
      n % 100 === 98
        ? { type: "compaction", summary: `up to ${n}`, firstKeptEntryId: `e${n - 2}`, tokensBefore: 1 }
        : { type: "message", message };
    appendFileSync(
      product.logPath(sessionId),
      `${JSON.stringify({ id: `e${n}`, parentId, timestamp: "", ...fields })}\n`,
    );
    parentId = `e${n}`;
  }
  await product.serve();

  product.model.script(sum, "two again");
  const { entries } = await ask(product, { sessionId, text: "add again" });
  expect(String(lastSent(product))).toMatch(/^\[Summary\].*up to 998,filler 996,filler 997,.*filler 999,add again/s);
  expect(String(lastSent(product))).not.toContain("old.txt");
  const ids = messagesOf(entries)
    .flatMap(toolCallsOf)
    .map(({ id }) => id);
  expect(ids).toEqual(["first", expect.stringMatching(/^call_/)]);
});
