// It times whole runs in which the model streams one `write_file` call over Chat Completions, twenty characters a
// delta, as fast as the server reads. The two sizes take turns for five rounds, and the medians count. The times
// include the scripted server's work and a run's fixed costs, which is why the ratio is below ten. No page is open.
import { once } from "node:events";
import { Product, type Step } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 5;
const SMALL = 200_000;
const LARGE = 2_000_000;
const DELTA_LENGTH = 20;
const LINE = 'export const greeting = { text: "hello" };\n';

function writing(content: string): Step {
  return async (reply) => {
    const text = JSON.stringify({ path: "big.ts", content });
    reply.delta({ tool_calls: [{ index: 0, id: "call_0", function: { name: "write_file", arguments: "" } }] });
    for (let at = 0; at < text.length; at += DELTA_LENGTH) {
      const piece = { index: 0, function: { arguments: text.slice(at, at + DELTA_LENGTH) } };
      if (!reply.delta({ tool_calls: [piece] })) await once(reply.response, "drain");
    }
    reply.finish("tool_calls");
  };
}

async function timeRun(product: Product, size: number): Promise<number> {
  product.model.script(writing(LINE.repeat(size / LINE.length)), "Done.");
  const start = performance.now();
  const { messages } = await product.client.call("prompt", { body: { sessionId: "new", text: "Write it." } });
  const elapsed = performance.now() - start;
  const result = messages?.find((message) => message.role === "toolResult");
  if (!result || result.isError) throw new Error(`The call failed: ${JSON.stringify(result)}`);
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  try {
    await timeRun(product, SMALL);
    const small: number[] = [];
    const large: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      small.push(await timeRun(product, SMALL));
      large.push(await timeRun(product, LARGE));
    }
    return [
      { name: "2 MB of arguments against 200 KB", unit: "ms", value: median(large), floor: median(small), limit: 12 },
    ];
  } finally {
    await product.dispose();
  }
}
