// It is one run of 1,000 turns in a window of 16,000 tokens, each with a tool result of about 1 KB. A turn is the time
// from one request to the next. What a full collection leaves grows by about 5 KB a turn, since the session's entries
// stay in memory.
import { calling, Product } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { residentMib } from "./process-usage.ts";

const TURNS = 1000;
const SAMPLE = 200;
/** Left out of the early sample, while the server warms up. */
const WARM_UP = 100;
const PAGE_TOOL = `export default {
  name: "page",
  description: "Gives a page of text.",
  readOnly: true,
  schema: { type: "object", properties: { n: { type: "number" } } },
  execute: ({ n }) => ("Line of page " + n + ", with some more words.\\n").repeat(25),
};`;

function lateAgainstEarly(name: string, unit: string, values: number[], limit: number): Figure {
  const floor = median(values.slice(WARM_UP, WARM_UP + SAMPLE));
  return {
    name: `${name}, last 200 turns against 101 to 300`,
    unit,
    value: median(values.slice(-SAMPLE)),
    floor,
    limit,
  };
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({
    home: { "tools/page.js": PAGE_TOOL },
    env: { COPPICE_CONTEXT_WINDOW: "16000" },
  });
  try {
    const times: number[] = [];
    const memory: number[] = [];
    let summaries = 0;
    let last = performance.now();
    product.model.answer = ({ tools }) => {
      product.model.requests.length = 0;
      if (!tools?.length) return `Summary ${++summaries}.`;
      times.push(performance.now() - last);
      memory.push(residentMib(product.server?.process.pid));
      last = performance.now();
      return times.length < TURNS ? calling({ name: "page", args: { n: times.length } }) : "Done.";
    };
    const body = { sessionId: "new", text: "Read every page.", maxTurns: TURNS };
    const { answer } = await product.client.call("prompt", { body, query: { session: "none" } });
    if (answer !== "Done." || summaries < 10) throw new Error(`After ${summaries} summaries the answer was: ${answer}`);
    return [lateAgainstEarly("Time for a turn", "ms", times, 1.3), lateAgainstEarly("Memory", "MB", memory, 1.3)];
  } finally {
    await product.dispose();
  }
}
