// It sends one pi session over loopback, of about 1.9 KB a line, and times it until it is synced and the answer has
// come. The floor reads the same file with `readline`, and keeps what `JSON.parse` makes of each line. They take turns
// for three rounds, and the medians count.
import { createReadStream, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ImportReport } from "@coppice/protocol";
import { Product } from "@coppice/testing";
import { type Benchmark, median } from "./figure.ts";

const LARGE_BYTES = 100e6;
const ROUNDS = 3;
const timestamp = "2025-03-01T10:00:00.000Z";

function messagesOfRun(run: number): object[] {
  const usage = { input: 1200, output: 80, cacheRead: 9000, cacheWrite: 0, cost: { total: 0.01 } };
  const reply = { role: "assistant", provider: "local", model: "small", usage };
  const text = (words: string): object[] => [{ type: "text", text: words }];
  const steps = [1, 2, 3].flatMap((step) => {
    const call = { type: "toolCall", id: `call_${run}_${step}`, name: "read", arguments: { path: `src/${step}.ts` } };
    const file = `export const total${run} = items.reduce((sum, item) => sum + item["price"], 0);\n`.repeat(50);
    return [
      { ...reply, content: [...text("I will read the next file."), call], stopReason: "toolUse" },
      { role: "toolResult", toolCallId: call.id, toolName: call.name, content: text(file), isError: false },
    ];
  });
  return [
    { role: "user", content: text(`Why does test ${run} fail?`) },
    ...steps,
    { ...reply, content: text("The total was rounded twice, once in each view. ".repeat(15)), stopReason: "stop" },
  ];
}

/** One pi session of about that size. */
function writeSession(path: string, bytes: number): void {
  const lines = [JSON.stringify({ type: "session", version: 3, id: path, timestamp, cwd: "/" })];
  for (let run = 0, size = 0; size < bytes; run++) {
    for (const message of messagesOfRun(run)) {
      const [id, parentId] = [`e${lines.length}`, lines.length > 1 ? `e${lines.length - 1}` : null];
      const line = JSON.stringify({ type: "message", id, parentId, timestamp, message });
      lines.push(line);
      size += line.length;
    }
  }
  writeFileSync(path, lines.join("\n"));
}

async function timeParsing(path: string): Promise<number> {
  const start = performance.now();
  const records: unknown[] = [];
  for await (const line of createInterface(createReadStream(path))) records.push(JSON.parse(line));
  return performance.now() - start;
}

async function timeImport({ client, url }: Product, path: string): Promise<number> {
  const start = performance.now();
  const body = createReadStream(path, { highWaterMark: 2 ** 20 });
  const response = await fetch(`${url}/api/sessions/import`, {
    method: "POST",
    body,
    duplex: "half",
    redirect: "error",
  });
  const { sessions, counts } = ImportReport.parse(await response.json());
  const time = performance.now() - start;
  if (counts.imported !== 1) throw new Error(`The file was not imported: ${JSON.stringify(counts)}`);
  for (const { id } of sessions) await client.call("deleteSession", { id });
  return time;
}

export const measure: Benchmark = async () => {
  const product = await Product.start();
  try {
    const [large, small] = [join(product.scratch, "large.jsonl"), join(product.scratch, "small.jsonl")];
    writeSession(large, LARGE_BYTES);
    writeSession(small, LARGE_BYTES / 10);
    const times = { parsing: [] as number[], large: [] as number[], small: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      times.parsing.push(await timeParsing(large));
      times.large.push(await timeImport(product, large));
      times.small.push(await timeImport(product, small));
    }
    const value = median(times.large);
    return [
      { name: "Importing 100 MB against parsing it", unit: "ms", value, floor: median(times.parsing), limit: 4 },
      { name: "Importing 100 MB against 10 MB", unit: "ms", value, floor: median(times.small), limit: 12 },
    ];
  } finally {
    await product.dispose();
  }
};
