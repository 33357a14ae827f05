// It streams 2,000 words over 20 seconds, 40 to a paragraph, into a private chat on each platform's local stand-in.
// Every call to the chat counts, the typing sign too. First words are timed from the first delta to the stand-in. With
// `blocks` they wait for the first paragraph's end, which here takes 400 ms, so a longer one would miss the limit.
import { setTimeout as sleep } from "node:timers/promises";
import type { Streaming } from "@coppice/protocol";
import { Product } from "@coppice/testing";
import { STAND_INS } from "../apps/channels/test/stand-ins/index.ts";
import type { StandIn } from "../apps/channels/test/stand-ins/stand-in.ts";
import { optionsWithChannel } from "../apps/channels/test/with-channel.ts";
import type { Benchmark, Figure } from "./figure.ts";

const DELTAS = 2000;
const DURATION_MS = 20_000;
const WORDS_IN_A_PARAGRAPH = 40;
const PATIENCE_MS = 60_000;

const WORDS = Array.from({ length: DELTAS }, (_, number) => `w${number}`);

async function answerOnce(platform: StandIn, streaming: Streaming): Promise<Figure[]> {
  const product = await Product.start(optionsWithChannel(platform, { streaming }));
  try {
    let firstDeltaAt = 0;
    product.model.script(async (reply) => {
      firstDeltaAt = performance.now();
      for (const [number, word] of WORDS.entries()) {
        reply.text(word + ((number + 1) % WORDS_IN_A_PARAGRAPH ? " " : "\n\n"));
        await sleep(firstDeltaAt + ((number + 1) * DURATION_MS) / DELTAS - performance.now());
      }
      reply.finish();
    });
    platform.say({ text: "Write a lot." });
    const isWhole = (): boolean => platform.textsIn().join(" ").split(/\s+/).join() === WORDS.join();
    for (const end = performance.now() + PATIENCE_MS; !isWhole(); await sleep(100)) {
      if (performance.now() > end) throw new Error(`The answer did not arrive whole on ${platform.name}.`);
    }
    // Whatever is still to be sent goes out before the server exits.
    await product.kill("SIGTERM");
    if (platform.mistakes.length) throw new Error(platform.mistakes.join("\n"));
    const firstWordsAt = platform.calls.find(({ kind }) => kind === "send")?.at ?? Number.NaN;
    const name = `${platform.name}, ${streaming}`;
    return [
      { name: `${name}: the answer's cost`, unit: "calls", value: platform.calls.length, limit: 25 },
      { name: `${name}: first words`, unit: "ms", value: firstWordsAt - firstDeltaAt, limit: 1000 },
    ];
  } finally {
    await product.dispose();
    platform.network.close();
  }
}

export const measure: Benchmark = async () => {
  const figures: Figure[] = [];
  for (const Platform of STAND_INS) {
    for (const streaming of ["preview", "blocks"] as const)
      figures.push(...(await answerOnce(await new Platform().start(), streaming)));
  }
  return figures;
};
