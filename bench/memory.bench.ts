// It times whole runs in two servers, one with 10,000 memories of 15 words, in turn for 101 rounds. Every prompt
// recalls some. The first run after a start reads and indexes them, and is timed once.
import { Product } from "@coppice/testing";
import { idOf, SCOPES } from "../packages/features/src/memory/scope.ts";
import { type Figure, median } from "./figure.ts";

const MEMORIES = 10_000;
const ROUNDS = 101;
const VOCABULARY = 5000;

let seed = 1;
/** As in real text, a few words are in very many memories, and most words in few. */
function sentence(length: number): string {
  const word = (): string => {
    seed = (seed * 48_271) % 2_147_483_647;
    return `word${Math.floor(VOCABULARY ** (seed / 2_147_483_647))}`;
  };
  return Array.from({ length }, word).join(" ");
}

/** The home's files for the memory of managed sessions. Adding so many by the API would sync each to the disk. */
function storedMemories(): Record<string, string> {
  const scopeId = idOf({});
  const files = { [`sessions/.documents/${SCOPES}/${scopeId}.json`]: JSON.stringify({ stamp: "1" }) };
  for (let index = 0; index < MEMORIES; index++) {
    const memory = { id: `${scopeId}${index}`, text: sentence(15), updatedAt: new Date().toISOString() };
    files[`sessions/.documents/memories-${scopeId}/${memory.id}.json`] = JSON.stringify(memory);
  }
  return files;
}

async function timeTurn({ client, model }: Product, text: string, recalls?: boolean): Promise<number> {
  const start = performance.now();
  await client.call("prompt", { body: { sessionId: "new", text }, query: { session: "none" } });
  const elapsed = performance.now() - start;
  if (recalls && !JSON.stringify(model.lastRequest).includes("[Notes from memory"))
    throw new Error("None was recalled.");
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const [empty, full] = [await Product.start(), await Product.start({ home: storedMemories() })];
  try {
    const first = { floor: await timeTurn(empty, "word900"), value: await timeTurn(full, "word900", true) };
    const [without, among]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const text = `${sentence(9)} word${300 + round}`;
      without.push(await timeTurn(empty, text));
      among.push(await timeTurn(full, text, true));
    }
    return [
      {
        name: "A turn among 10,000 memories, against none",
        unit: "ms",
        value: median(among),
        floor: median(without),
        limit: 1.1,
      },
      { name: "The first turn after a start, which indexes them", unit: "ms", ...first },
    ];
  } finally {
    await Promise.all([empty.dispose(), full.dispose()]);
  }
}
