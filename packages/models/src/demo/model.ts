import { setTimeout as sleep } from "node:timers/promises";
import { type Model, type ModelChunk, ModelError, type ModelRequest, type StreamContext } from "@coppice/agent";
import type { DraftBlock, RequestPurpose } from "@coppice/protocol";
import { COMMON_DIALECT } from "../chat-completions/dialect.ts";
import { encode } from "../chat-completions/encode.ts";
import { explanation } from "./explanation.ts";
import { nextTurn } from "./next-turn.ts";
import type { Turn } from "./rule.ts";
import { plan, summary, verdict } from "./side-requests.ts";

const NAME = "demo";
const BYTES_PER_TOKEN = 4;
const PAUSE_MS = 18;
const SHORTEST_PIECE = 4;
/** A long message comes in longer pieces, not more slowly. */
const MOST_PIECES = 50;

const REPLIES: Record<RequestPurpose, typeof nextTurn> = {
  turn: nextTurn,
  plan,
  judge: (request) => (request.tools[0]?.name === "submit_explanation" ? explanation(request) : verdict(request)),
  summary,
};

/** The runs whose deliberate failure has already happened, identified by their signal. */
const failed = new WeakSet<AbortSignal>();

function blocksOf({ thinking = "", text = "", calls = [] }: Turn): DraftBlock[] {
  const blocks: DraftBlock[] = [
    { kind: "thinking", text: thinking },
    { kind: "text", text },
    ...calls.map(({ name, args }) => ({ kind: "toolCall" as const, toolName: name, text: JSON.stringify(args) })),
  ];
  return blocks.filter((block) => block.text);
}

/** As much of the blocks as fits, cut between characters. */
function fit(blocks: DraftBlock[], maxBytes: number): DraftBlock[] {
  let left = maxBytes;
  return blocks.flatMap((block) => {
    const size = Buffer.byteLength(block.text);
    const room = new Uint8Array(Math.max(0, Math.min(left, size)));
    const { read } = new TextEncoder().encodeInto(block.text, room);
    left -= size;
    return read > 0 ? [{ ...block, text: block.text.slice(0, read) }] : [];
  });
}

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function joined(blocks: DraftBlock[]): string {
  return blocks.map(({ text }) => text).join("");
}

async function* stream(request: ModelRequest, context: StreamContext): AsyncGenerator<ModelChunk> {
  const { signal } = context;
  signal.throwIfAborted();
  const body = encode(request, { name: NAME, modelId: NAME }, COMMON_DIALECT);
  await context.onRequest({ protocol: "demo", body });

  const { slowness = 1, failsOnce, ...turn } = REPLIES[request.purpose](request);
  if (failsOnce && !failed.has(signal)) {
    failed.add(signal);
    throw new ModelError("The demo model failed on purpose, as a busy provider might.", { kind: "transient" });
  }
  const whole = blocksOf(turn);
  const blocks = fit(whole, (request.maxTokens ?? Number.POSITIVE_INFINITY) * BYTES_PER_TOKEN);
  const written = joined(blocks);
  const pieceLength = Math.max(SHORTEST_PIECE, Math.ceil(written.length / MOST_PIECES));
  for (const [index, { kind, text, toolName }] of blocks.entries()) {
    const characters = [...text];
    for (let at = 0; at < characters.length; at += pieceLength) {
      await sleep(PAUSE_MS * slowness, undefined, { signal });
      const delta = characters.slice(at, at + pieceLength).join("");
      yield at === 0 && toolName ? { kind, index, delta, toolName } : { kind, index, delta };
    }
  }
  const usage = { input: tokensIn(JSON.stringify(body)), output: tokensIn(written) };
  yield { kind: "finish", stopReason: written === joined(whole) ? "stop" : "length", usage };
}

/** The blocks of its next reply, at once. */
export function demoBlocks(request: ModelRequest): DraftBlock[] {
  return blocksOf(nextTurn(request));
}

/** Answers from a table of rules, so that everything can be tried with no key. Its usage is an estimate. */
export function createDemoModel(): Model {
  return { name: NAME, stream };
}
