// It times whole runs in which the model calls a read-only tool of the user's own, once or eight times in one message.
// The tool waits half a second and uses no CPU. The two take turns for five rounds, and the medians count.
import { calling, Product } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 5;
const WAIT_TOOL = `export default {
  name: "wait",
  description: "Waits half a second.",
  readOnly: true,
  schema: { type: "object", properties: { n: { type: "number" } } },
  execute: () => new Promise((resolve) => setTimeout(resolve, 500, "waited")),
};`;

async function timeRun(product: Product, count: number): Promise<number> {
  const calls = Array.from({ length: count }, (_, n) => ({ name: "wait", args: { n } }));
  product.model.script(calling(...calls), "Done.");
  const start = performance.now();
  await product.client.call("prompt", { body: { sessionId: "new", text: "Wait." } });
  const elapsed = performance.now() - start;
  const waited = product.model.lastRequest?.messages.filter(({ content }) => content === "waited");
  if (waited?.length !== count)
    throw new Error(`The calls failed: ${JSON.stringify(product.model.lastRequest?.messages.at(-1))}`);
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ home: { "tools/wait.js": WAIT_TOOL } });
  try {
    await timeRun(product, 1);
    const one: number[] = [];
    const eight: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      one.push(await timeRun(product, 1));
      eight.push(await timeRun(product, 8));
    }
    return [
      {
        name: "Eight slow read-only calls against one",
        unit: "ms",
        value: median(eight),
        floor: median(one),
        limit: 1.3,
      },
    ];
  } finally {
    await product.dispose();
  }
}
