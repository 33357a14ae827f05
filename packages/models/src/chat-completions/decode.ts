import type { ModelFinish } from "@coppice/agent";
import type { Usage } from "@coppice/protocol";
import type { EventSourceMessage } from "eventsource-parser";
import { BlockWriter } from "../block-writer.ts";
import { Failure } from "../failure.ts";
import type { Decoder } from "../wire-model.ts";
import { CallAssembler } from "./call-assembler.ts";
import type { Delta, WireUsage } from "./chunk.ts";
import { ChunkParser } from "./chunk-parser.ts";
import { ReasoningReader } from "./reasoning.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Takes a leading `<think>…</think>` out of the text, wherever the pieces are cut. A later tag is only text. */
class ThinkTagSplitter {
  #state: "start" | "thinking" | "text" = "start";
  /** What may yet turn out to be part of a tag. */
  #held = "";
  #followsTag = false;

  constructor(
    private readonly blocks: BlockWriter,
    /** Some chat templates put the opening tag in the prompt, so it is never sent. */
    public startsInThinking: boolean,
  ) {}

  feed(piece: string): void {
    const text = this.#held + (this.#followsTag ? piece.trimStart() : piece);
    if (!text) return;
    this.#held = "";
    this.#followsTag = false;
    if (this.#state === "start") this.#readStart(text);
    else if (this.#state === "thinking") this.#readThinking(text);
    else this.blocks.addProse("text", text);
  }

  end(): void {
    if (this.#held.trim()) this.blocks.addProse(this.#state === "thinking" ? "thinking" : "text", this.#held);
  }

  #readStart(text: string): void {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) this.#passTag("thinking", start.slice(OPEN.length));
    else if (OPEN.startsWith(start)) this.#held = text;
    else {
      this.#state = this.startsInThinking ? "thinking" : "text";
      this.feed(text);
    }
  }

  #readThinking(text: string): void {
    const close = text.indexOf(CLOSE);
    if (close >= 0) {
      this.blocks.addProse("thinking", text.slice(0, close));
      this.#passTag("text", text.slice(close + CLOSE.length));
      return;
    }
    const tail = text.slice(Math.max(0, text.lastIndexOf("<")));
    this.#held = CLOSE.startsWith(tail) ? tail : "";
    this.blocks.addProse("thinking", text.slice(0, text.length - this.#held.length));
  }

  #passTag(state: "thinking" | "text", rest: string): void {
    this.#state = state;
    this.#followsTag = true;
    this.feed(rest);
  }
}

const OUT_OF_TOKENS = new Set(["length", "max_tokens", "model_length", "model_context_window_exceeded"]);
/** After these, what has come is only part of a reply. `causeOf` decides whether it is asked for again. */
const BROKEN_OFF = new Set(["content_filter", "insufficient_system_resource", "abort", "aborted"]);

const TICKS_PER_DOLLAR = 1e10;

/** Gemini and xAI bill reasoning as output, but leave it out of `completion_tokens`. */
function outputOf(wire: NonNullable<WireUsage>): number {
  const { prompt_tokens: input, completion_tokens: written = 0, total_tokens: total } = wire;
  if (input && total) return Math.max(written, total - input);
  const reasoning = wire.completion_tokens_details?.reasoning_tokens ?? 0;
  return reasoning > written ? written + reasoning : written;
}

function usageOf(wire: WireUsage): Usage | undefined {
  if (!wire?.prompt_tokens && !wire?.completion_tokens) return undefined;
  const cached = wire.prompt_tokens_details?.cached_tokens ?? wire.prompt_cache_hit_tokens ?? wire.cached_tokens;
  const cacheWritten = wire.prompt_tokens_details?.cache_write_tokens;
  const cost = wire.cost ?? (wire.cost_in_usd_ticks && wire.cost_in_usd_ticks / TICKS_PER_DOLLAR);
  return {
    input: wire.prompt_tokens ?? 0,
    output: outputOf(wire),
    ...(cached && { cached }),
    ...(cacheWritten && { cacheWritten }),
    ...(cost !== undefined && { cost }),
  };
}

export class ChatDecoder implements Decoder {
  /** Why the server ended its answer. Usage may still follow. */
  #finishReason: string | undefined;
  /** Some proxies put a finish reason on every chunk. */
  #repeatsFinishReason = false;
  #usage: Usage | undefined;
  /** It came as `function_call`, which answers a request that has `functions` in place of `tools`. */
  hasLegacyCall = false;
  readonly blocks = new BlockWriter();
  readonly #chunks = new ChunkParser();
  readonly #text: ThinkTagSplitter;
  readonly #reasoning = new ReasoningReader();
  readonly #calls = new CallAssembler(this.blocks);

  constructor(
    private readonly modelName: string,
    startsInThinking = false,
  ) {
    this.#text = new ThinkTagSplitter(this.blocks, startsInThinking);
  }

  read({ event, data }: EventSourceMessage): ModelFinish | undefined {
    if (event === "error") throw new Failure("reported", data);
    if (data.startsWith("[DONE]")) return this.#finish();
    if (event === "ping" || !data) return undefined;
    const chunk = this.#chunks.parse(data);
    if (!chunk) throw new Failure("malformed", data);

    const choice = chunk.choices?.[0];
    const error = chunk.error || chunk.x_groq?.error || choice?.error;
    if (error || choice?.finish_reason === "error") throw new Failure("reported", error);
    if (choice?.delta) this.#readDelta(choice.delta);
    if (choice?.finish_reason) {
      if (BROKEN_OFF.has(choice.finish_reason)) {
        throw new Failure("reported", `the reply was stopped before its end (${choice.finish_reason})`);
      }
      this.#repeatsFinishReason = this.#finishReason !== undefined;
      this.#finishReason = choice.finish_reason;
    }
    this.#usage = usageOf(chunk.usage ?? chunk.x_groq?.usage ?? choice?.usage) ?? this.#usage;
    return undefined;
  }

  /** After a finish reason, a stream that ends or breaks off has lost only its usage. */
  finishEarly(error: unknown): ModelFinish | undefined {
    const isCut = error instanceof Failure && (error.kind === "cut" || error.kind === "stalled");
    return this.#finishReason && (!error || (isCut && !this.#repeatsFinishReason)) ? this.#finish() : undefined;
  }

  #finish(): ModelFinish {
    this.#text.end();
    this.#calls.end();
    const stopReason = OUT_OF_TOKENS.has(this.#finishReason ?? "") ? "length" : "stop";
    const replay = this.#reasoning.replay(this.modelName, this.#calls.signatures);
    return { kind: "finish", stopReason, usage: this.#usage, ...(replay && { replay }) };
  }

  #readDelta(delta: Delta): void {
    const { content, refusal, tool_calls, function_call } = delta;
    const thought = this.#reasoning.read(delta);
    this.blocks.addProse("thinking", thought);
    // A server that sets the reasoning apart leaves none in the text.
    if (thought) this.#text.startsInThinking = false;
    if (typeof content === "string") this.#text.feed(content);
    else for (const { text } of content ?? []) this.#text.feed(text ?? "");
    if (refusal) this.#text.feed(refusal);
    for (const fragment of tool_calls ?? []) this.#calls.feed(fragment);
    // Some servers send an empty one in every chunk, or repeat `tool_calls` in it.
    if (function_call?.name && !tool_calls?.length && !this.#calls.hasAny) this.hasLegacyCall = true;
    if (this.hasLegacyCall && function_call) this.#calls.feed({ index: 0, function: function_call });
  }
}
