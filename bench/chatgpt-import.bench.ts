// It uploads a generated `conversations.json` whose conversations have 100 messages of 2 KB each, while another session
// streams 50 deltas a second. Memory is the server's peak resident size, from `/proc`, and the pause is the longest gap
// between two deltas at the reader.
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { ImportReport } from "@coppice/protocol";
import { Product } from "@coppice/testing";
import type { Benchmark } from "./figure.ts";
import { peakMib } from "./process-usage.ts";

const EXPORT_BYTES = 500e6;
const MESSAGES = 100;
const TEXT = 'A line of an answer, with "quotes" and an accent: café.\n'.repeat(35);

function conversation(number: number): string {
  const nodes = Array.from({ length: MESSAGES }, (_, index) => {
    const message = {
      author: { role: index % 2 ? "assistant" : "user" },
      create_time: 1.7e9 + index,
      content: { content_type: "text", parts: [TEXT] },
      metadata: { model_slug: "gpt" },
      recipient: "all",
    };
    return [`n${index}`, { parent: index ? `n${index - 1}` : null, children: [`n${index + 1}`], message }];
  });
  const mapping = Object.fromEntries(nodes);
  return JSON.stringify({ id: `c${number}`, title: "Talk", mapping, current_node: `n${MESSAGES - 1}` });
}

async function* exportOf(conversations: number): AsyncGenerator<Uint8Array> {
  for (let number = 0; number < conversations; number++) yield Buffer.from((number ? "," : "[") + conversation(number));
  yield Buffer.from("]");
}

/** Streams a token every 20 ms through a session until `work` ends, and gives the longest wait for one. */
async function longestPauseDuring(product: Product, work: () => Promise<void>): Promise<number> {
  let isOver = false;
  product.model.script(async (reply) => {
    for (; !isOver; await setTimeout(20)) reply.text("word ");
    reply.finish();
  });
  const { runId } = await product.client.call("startRun", { body: { text: "go", sessionId: "new" } });
  let working: Promise<void> | undefined;
  let longest = 0;
  let last: number | undefined;
  for await (const event of product.client.follow(runId)) {
    if (event.type !== "message_update") continue;
    working ??= work().finally(() => {
      isOver = true;
    });
    const now = performance.now();
    longest = Math.max(longest, now - (last ?? now));
    last = now;
  }
  if (!isOver) throw new Error("The stream ended before the import did.");
  await working;
  return longest;
}

export const measure: Benchmark = async () => {
  const product = await Product.start();
  try {
    const conversations = Math.ceil(EXPORT_BYTES / Buffer.byteLength(conversation(0)));
    const path = join(product.scratch, "conversations.json");
    await writeFile(path, exportOf(conversations));
    const pause = await longestPauseDuring(product, async () => {
      // `fetch` gives up on an answer after five minutes, which a busy machine can need.
      const upload = request(product.client.url("importSessions", {}), { method: "POST" });
      const [[response]] = await Promise.all([once(upload, "response"), pipeline(createReadStream(path), upload)]);
      const { counts } = ImportReport.parse(await json(response));
      if (counts.imported !== conversations) throw new Error(`Imported ${counts.imported} of ${conversations}.`);
    });
    const peak = peakMib(product.server?.process.pid);
    return [
      { name: "Peak memory, importing a 500 MB ChatGPT export", unit: "MiB", value: peak, limit: 400 },
      { name: "Longest pause in another session's stream meanwhile", unit: "ms", value: pause, limit: 1000 },
    ];
  } finally {
    await product.dispose();
  }
};
