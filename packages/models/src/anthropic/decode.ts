import type { ModelFinish } from "@coppice/agent";
import { toolCallOf, type Usage } from "@coppice/protocol";
import type { EventSourceMessage } from "eventsource-parser";
import * as z from "zod";
import { BlockWriter } from "../block-writer.ts";
import { Failure } from "../failure.ts";
import { typedEvents } from "../parse-event.ts";
import type { Replays } from "../replays.ts";
import type { Decoder } from "../wire-model.ts";

const text = z.string().nullish();
const count = z.number().nullish();

const WireUsage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
type WireUsage = z.infer<typeof WireUsage>;

/** The fields that both the start of a block and its deltas may have. */
const Piece = z.object({ text, thinking: text, signature: text, partial_json: text });
type Piece = z.infer<typeof Piece>;

const BlockStart = Piece.extend({
  type: z.string(),
  id: text,
  name: text,
  data: text,
  input: z.unknown().optional(),
}).loose();
type BlockStart = z.infer<typeof BlockStart>;

const MessageEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: z.object({ id: text, usage: WireUsage.nullish() }) }),
  z.object({ type: z.literal("content_block_start"), index: z.number(), content_block: BlockStart }),
  z.object({ type: z.literal("content_block_delta"), index: z.number(), delta: Piece }),
  z.object({ type: z.literal("content_block_stop"), index: z.number() }),
  z.object({
    type: z.literal("message_delta"),
    delta: z.object({ stop_reason: text }).nullish(),
    usage: WireUsage.nullish(),
  }),
  z.object({ type: z.literal("message_stop") }),
]);

const SignedBlock = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal("redacted_thinking"), data: z.string() }),
]);

/** What is stored with a reply so that its thinking can go back exactly as it came. */
export const SignedThinking = z.object({
  prefix: z
    .string()
    .describe("A hash of the request. A signature holds only after the same prompt, tools and messages."),
  blocks: z.array(
    z.object({ after: z.int().describe("How many texts and calls of the reply come before it."), block: SignedBlock }),
  ),
});
export type SignedThinking = z.infer<typeof SignedThinking>;

const parse = typedEvents(MessageEvent);

const UNFINISHED = new Set(["max_tokens", "model_context_window_exceeded", "pause_turn"]);

/** After these, the reply is not to be used. The code is the HTTP status that says whether to try again. */
const DISCARDED = new Map([
  ["refusal", { code: 400, message: "the model declined to go on with this request (refusal)" }],
  ["schema_enforcement_failed", { code: 500, message: "the reply did not fit its schema (schema_enforcement_failed)" }],
]);

interface Block {
  start: BlockStart;
  /** Its index in the message. Prose has none while it is empty. */
  index?: number;
  text: string;
  signature: string;
}

export class MessageDecoder implements Decoder {
  readonly blocks = new BlockWriter();
  readonly #blocks: Block[] = [];
  readonly #byWireIndex = new Map<number, Block>();
  readonly #counts: Record<string, number> = {};
  #stopReason = "";
  /** The provider's, for the whole reply. */
  id?: string;

  constructor(
    private readonly prefix: string,
    private readonly replays: Replays,
  ) {}

  read(message: EventSourceMessage): ModelFinish | undefined {
    const event = parse(message);
    if (!event) return undefined;
    if (event.type === "message_stop") return this.#finish();
    if (event.type === "message_start") {
      this.id = event.message.id ?? undefined;
      this.#count(event.message.usage);
    } else if (event.type === "message_delta") {
      this.#stopReason = event.delta?.stop_reason ?? this.#stopReason;
      this.#count(event.usage);
    } else if (event.type === "content_block_start") this.#start(event.index, event.content_block);
    else {
      const block = this.#byWireIndex.get(event.index);
      if (event.type === "content_block_stop") this.#stop(block);
      else if (block) this.#grow(block, event.delta);
      else throw new Failure("malformed", message.data);
    }
    return undefined;
  }

  /** The blocks as a reply that is not streamed would have them. */
  get items(): Record<string, unknown>[] {
    return this.#blocks.map(({ start, text, signature }) => {
      if (start.type === "text") return { ...start, text };
      if (start.type === "thinking") return { ...start, thinking: text, signature };
      return "input" in start && text ? { ...start, input: toolCallOf({ text }).arguments } : start;
    });
  }

  #start(wireIndex: number, start: BlockStart): void {
    const block: Block = { start, text: "", signature: "" };
    if (start.type === "tool_use") block.index = this.blocks.openCall(start.name ?? "", start.id || undefined);
    this.#blocks.push(block);
    this.#byWireIndex.set(wireIndex, block);
    this.#grow(block, start);
  }

  #grow(block: Block, piece: Piece): void {
    const { type } = block.start;
    const delta = piece.text ?? piece.thinking ?? piece.partial_json ?? "";
    block.text += delta;
    block.signature += piece.signature ?? "";
    if (type === "text" || type === "thinking") block.index = this.blocks.addToProse(type, block.index, delta);
    else if (block.index !== undefined) this.blocks.addArguments(block.index, delta);
  }

  /** Some gateways send a call's whole input in its start event, with no deltas. */
  #stop(block: Block | undefined): void {
    if (block?.start.type !== "tool_use" || block.text) return;
    const input = JSON.stringify(block.start.input ?? {});
    if (input !== "{}") this.#grow(block, { partial_json: input });
  }

  /** Counts are totals so far. */
  #count(usage: WireUsage | null | undefined): void {
    for (const [name, count] of Object.entries(usage ?? {})) if (count) this.#counts[name] = count;
  }

  #usage(): Usage | undefined {
    const { input_tokens: fresh = 0, output_tokens: output = 0 } = this.#counts;
    const { cache_read_input_tokens: cached = 0, cache_creation_input_tokens: cacheWritten = 0 } = this.#counts;
    const input = fresh + cached + cacheWritten;
    if (!input && !output) return undefined;
    return { input, output, ...(cached && { cached }), ...(cacheWritten && { cacheWritten }) };
  }

  #signedThinking(): SignedThinking | undefined {
    const blocks: SignedThinking["blocks"] = [];
    let after = 0;
    for (const { start, text, signature } of this.#blocks) {
      const { type, data } = start;
      if (type === "thinking" && signature) blocks.push({ after, block: { type, thinking: text, signature } });
      else if (type === "redacted_thinking" && data) blocks.push({ after, block: { type, data } });
      else if (type === "tool_use" || (type === "text" && text.trim())) after++;
    }
    return blocks.length > 0 ? { prefix: this.prefix, blocks } : undefined;
  }

  #finish(): ModelFinish {
    const objection = DISCARDED.get(this.#stopReason);
    if (objection) throw new Failure("reported", objection);
    const stopReason = UNFINISHED.has(this.#stopReason) ? "length" : "stop";
    return { kind: "finish", stopReason, usage: this.#usage(), replay: this.replays.keep(this.#signedThinking()) };
  }
}
