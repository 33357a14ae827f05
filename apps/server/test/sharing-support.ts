import { calling, type Product } from "@coppice/testing";
import { ask } from "./support.ts";

export const SECRET = "q7Zp2LmX9vRt4KwB8n";
export const TYPED_KEY = "ghp_8sKq2VnR4tYw7ZbX1cLm5PdF9gHj3NeU6aWo";

/** What no link and no bundle may hold. */
export const privateTo = (product: Product) => [
  ...[SECRET, TYPED_KEY.slice(0, 16), TYPED_KEY.slice(-16), "ignored-words", "larkspur", "Plans for Oslo"],
  ...[product.scratch, new URL(product.model.url).host],
];

export const PROJECT = {
  ".env": `DB_PASSWORD=${SECRET}\n`,
  ".gitignore": "private/\n",
  "private/notes.txt": "ignored-words",
  "config.js": `connect("${SECRET}")\n`,
  "dump.bin": `\0\0${SECRET}`,
};

const write = (path: string, content: string) => calling({ name: "write_file", id: content, args: { path, content } });

/** Two runs in the folder `PROJECT`. They touch a secret, a memory, another session, a report and a sub-agent. */
export async function eventfulSession(product: Product) {
  await ask(product, { text: "Plans for Oslo, with a rollout" });
  const { sessionId: id } = await product.client.call("createSession", { body: {} });
  await product.client.call("addMemory", {
    query: { sessionId: id },
    body: { text: "The rollout is called larkspur" },
  });
  product.model.script(
    calling({ name: "recall", id: "r", args: { query: "rollout" } }),
    write("a.txt", "one"),
    calling({ name: "read_file", id: "m", args: { path: `${product.folder}/missing.txt` } }),
    (reply) => {
      for (const piece of `See ${product.folder}/a.txt and ${TYPED_KEY}`.match(/.{1,7}/g) ?? []) reply.text(piece);
      reply.finish();
    },
  );
  const first = await ask(product, {
    sessionId: id,
    text: `Do the rollout, as planned, with this key: ${TYPED_KEY}`,
    temperature: 0.25,
  });
  product.model.script(
    calling({ name: "delegate", id: "d", args: { task: "helper's task" } }),
    write("a.txt", "two"),
    "helper's answer",
    write("report.html", "<p>chart</p>"),
    "All done.",
  );
  const second = await ask(product, { sessionId: id, text: "go on" });
  const child = second.events.find((event) => event.type === "subagent");
  if (!child) throw new Error("No sub-agent ran");
  return { id, first, second, child };
}
