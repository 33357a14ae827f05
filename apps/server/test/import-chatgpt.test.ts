import { expect, test } from "vitest";
import { ask, lastSent, raw, sharedProduct } from "./support.ts";

const product = await sharedProduct();

function conversation(id, ...turns) {
  const nodes = turns.map(([role, text, recipient = "all"], index) => {
    const message = { author: { role }, recipient, content: { content_type: "text", parts: [text] } };
    return [`n${index}`, { parent: index ? `n${index - 1}` : null, message }];
  });
  return { id, title: id, mapping: Object.fromEntries(nodes), current_node: `n${turns.length - 1}` };
}

async function imported(...conversations) {
  return JSON.parse((await raw(product, "/api/sessions/import", { body: JSON.stringify(conversations) })).text);
}

test("an export is counted truly, a later one adds only what is new, and its conversation can go on", async () => {
  const turns = [
    ["user", "Draw a cat"],
    ["assistant", '{"prompt":"cat"}', "dalle.text2im"],
    ["tool", "Drawn"],
    ["assistant", "Here it is"],
  ];
  const first = await imported(
    { title: "Broken" },
    conversation("cat", ...turns),
    conversation("empty", ["system", ""]),
  );
  expect(first).toMatchObject({ format: "chatgpt", counts: { imported: 1, unchanged: 0, skipped: 1, failed: 1 } });

  const later = await imported(conversation("cat", ...turns, ["user", "Thanks"], ["assistant", "Welcome"]));
  const sessionId = first.sessions[0].id;
  expect(later.sessions).toEqual([{ id: sessionId, title: "cat", entries: 2 }]);

  await ask(product, { sessionId, text: "Again" });
  expect(lastSent(product).filter(Boolean)).toEqual([
    "Draw a cat",
    "Drawn",
    "Here it is",
    "Thanks",
    "Welcome",
    "Again",
  ]);
  expect(product.model.lastRequest.messages[2].tool_calls[0].function.name).toMatch(/^[\w-]+$/);
});
