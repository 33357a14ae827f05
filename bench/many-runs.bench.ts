// It makes 10,000 streamed runs with a tool call each, twenty to a session and four at once.
import { calling, Product } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { residentMib } from "./process-usage.ts";

const RUNS = 10_000;
const RUNS_IN_A_SESSION = 20;
const AT_ONCE = 4;
const SAMPLE = RUNS / 10;

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  try {
    const memory: number[] = [];
    product.model.answer = ({ messages }) => {
      product.model.requests.length = 0;
      const isAnswered = messages.at(-1)?.role === "tool";
      return isAnswered
        ? "That is the sum."
        : calling({ name: "calculator", args: { expression: `${memory.length} + 1` } });
    };
    const converse = async (): Promise<void> => {
      const { sessionId } = await product.client.call("createSession", { body: {} });
      for (let run = 0; run < RUNS_IN_A_SESSION; run++) {
        const response = await fetch(`${product.url}/api/chat?session=none`, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ sessionId, text: "Add one." }),
        });
        const events = await response.text();
        if (!events.includes('"status":"completed"') || events.includes('"isError":true'))
          throw new Error(`A run failed: ${events}`);
        memory.push(residentMib(product.server?.process.pid));
      }
    };
    while (memory.length < RUNS) await Promise.all(Array.from({ length: AT_ONCE }, converse));
    const [floor, value] = [median(memory.slice(2 * SAMPLE, 3 * SAMPLE)), median(memory.slice(-SAMPLE))];
    return [{ name: "Memory, runs 9,001 to 10,000 against 2,001 to 3,000", unit: "MiB", value, floor, limit: 1.1 }];
  } finally {
    await product.dispose();
  }
}
