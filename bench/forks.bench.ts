// It works in a folder of 200 files. Each run waits half a second for the model twice, and writes a file in between.
// The time runs from the request to the last `run_done`, so it covers making and removing the copies, and is the median
// of three rounds.
import { setTimeout as sleep } from "node:timers/promises";
import { calling, Product } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 3;
const MODEL_WAIT_MS = 500;
const FILES = Object.fromEntries(
  Array.from({ length: 200 }, (_, n) => [`src/${n % 10}/${n}.js`, `// ${n}\n`.repeat(200)]),
);

async function timeToEnd({ client }: Product, start: () => Promise<{ runId: string }[]>): Promise<number> {
  const began = performance.now();
  const ends = (await start()).map(async ({ runId }) => {
    for await (const event of client.follow(runId)) {
      if (event.type === "run_done" && event.status !== "completed") throw new Error(`A run was ${event.status}.`);
    }
  });
  await Promise.all(ends);
  return performance.now() - began;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ files: FILES });
  const { client, model } = product;
  model.answer =
    () =>
    async (reply, { messages }) => {
      await sleep(MODEL_WAIT_MS);
      if (messages.at(-1)?.role !== "tool")
        return calling({ name: "write_file", args: { path: "new.txt", content: `${model.requests.length}` } })(reply);
      reply.text("Done.");
      reply.finish();
    };
  const body = { sessionId: "new", text: "Write." };
  const variants = Array.from({ length: 4 }, () => ({ text: body.text }));
  const timeOne = (): Promise<number> => timeToEnd(product, async () => [await client.call("startRun", { body })]);
  const timeFour = (): Promise<number> =>
    timeToEnd(product, async () => (await client.call("startForks", { body: { sessionId: "new", variants } })).runs);
  try {
    await timeOne();
    const one: number[] = [];
    const four: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      one.push(await timeOne());
      four.push(await timeFour());
    }
    return [{ name: "Four forks against one run", unit: "ms", value: median(four), floor: median(one), limit: 1.5 }];
  } finally {
    await product.dispose();
  }
}
