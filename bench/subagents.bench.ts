// It times whole runs with one and with four read-only sub-agents, in turn for five rounds, and the medians count.
// Each reads a file, and waits twice 250 ms for its model.
import { setTimeout as sleep } from "node:timers/promises";
import { calling, Product, type Step } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 5;
const MODEL_MS = 250;

/** A sub-agent reads a file and answers. Only its model is slow, so that the parent's time does not flatter the ratio. */
const child: Step = async (reply, { messages }) => {
  await sleep(MODEL_MS);
  if (messages.at(-1)?.role !== "tool") return calling({ name: "read_file", args: { path: "notes.txt" } })(reply);
  reply.text("Found.");
  reply.finish();
};

async function timeRun({ model, client }: Product, count: number): Promise<number> {
  const calls = Array.from({ length: count }, (_, n) => ({
    name: "delegate",
    args: { task: `Look ${n}`, readOnly: true },
  }));
  model.script(calling(...calls), "Done.");
  const start = performance.now();
  await client.call("prompt", { body: { sessionId: "new", text: "Delegate." } });
  const elapsed = performance.now() - start;
  if (model.lastRequest?.messages.filter(({ content }) => content === "Found.").length !== count)
    throw new Error(`The sub-agents failed: ${JSON.stringify(model.lastRequest?.messages.at(-1))}`);
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ files: { "notes.txt": "Cut hazel in winter." } });
  try {
    product.model.answer = ({ messages }) => (String(messages[1]?.content).startsWith("Look") ? child : undefined);
    await timeRun(product, 1);
    const [one, four]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      one.push(await timeRun(product, 1));
      four.push(await timeRun(product, 4));
    }
    return [
      {
        name: "Four read-only sub-agents against one",
        unit: "ms",
        value: median(four),
        floor: median(one),
        limit: 1.3,
      },
    ];
  } finally {
    await product.dispose();
  }
}
