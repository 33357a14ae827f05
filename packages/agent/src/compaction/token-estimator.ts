import type { AgentMessage, Usage } from "@coppice/protocol";
import type { ModelError, ModelRequest } from "../model.ts";
import { clip } from "../transcript.ts";

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_MESSAGE = 8;
const TOKENS_PER_IMAGE = 1500;
const LARGEST_SCALE = 6;
/** A smaller request is mostly the provider's own framing, and says little of what text costs. */
const FEWEST_TOKENS_TO_LEARN_FROM = 500;
const FULL = 0.98;
/** What a summary or a verdict may read where the window is unknown. */
const TRANSCRIPT_TOKENS = 60_000;

const NOT_ASCII = /[^\0-\x7f]+/g;

function roughTokens(text: string): number {
  const ascii = text.replace(NOT_ASCII, "").length;
  return ascii / CHARACTERS_PER_TOKEN + (text.length - ascii);
}

/** Cached, since messages and tools never change and are measured often. Keyed by content, which copies share. */
const measured = new WeakMap<AgentMessage["content"] | ModelRequest["tools"], number>();

function roughMessageTokens({ content }: AgentMessage): number {
  let tokens = measured.get(content);
  if (tokens !== undefined) return tokens;
  tokens = TOKENS_PER_MESSAGE;
  for (const block of content) tokens += block.type === "image" ? TOKENS_PER_IMAGE : roughTokens(JSON.stringify(block));
  measured.set(content, tokens);
  return tokens;
}

function roughRequestTokens({ systemPrompt, tools, messages }: Omit<ModelRequest, "purpose">): number {
  const ofTools = measured.get(tools) ?? roughTokens(JSON.stringify(tools));
  measured.set(tools, ofTools);
  return messages.reduce((sum, message) => sum + roughMessageTokens(message), roughTokens(systemPrompt) + ofTools);
}

/** Estimates tokens with no tokenizer, and learns from what the provider reports. It never scales an estimate down. */
export class TokenEstimator {
  #scale = 1;

  /** @param window The model's context window in tokens, if known. */
  constructor(public window: number | undefined) {}

  text(text: string): number {
    return Math.ceil(roughTokens(text) * this.#scale);
  }

  message(message: AgentMessage): number {
    return Math.ceil(roughMessageTokens(message) * this.#scale);
  }

  request(request: Omit<ModelRequest, "purpose">): number {
    return Math.ceil(roughRequestTokens(request) * this.#scale);
  }

  clip(text: string, tokens: number): string {
    let clipped = text;
    for (let length = text.length; this.text(clipped) > tokens && length > 10; clipped = clip(text, length)) {
      length = Math.floor(length * Math.min(0.9, tokens / this.text(clipped)));
    }
    return clipped;
  }

  get roomForTranscript(): number {
    return this.window === undefined ? TRANSCRIPT_TOKENS : this.window * 0.6;
  }

  bytesIn(tokens: number): number {
    return Math.floor((tokens / this.#scale) * CHARACTERS_PER_TOKEN);
  }

  isFilledBy({ input, output }: Usage): boolean {
    return this.window !== undefined && input + output >= this.window * FULL;
  }

  calibrate(request: Omit<ModelRequest, "purpose">, tokens: number): void {
    if (tokens < FEWEST_TOKENS_TO_LEARN_FROM) return;
    this.#scale = Math.min(LARGEST_SCALE, Math.max(1, tokens / roughRequestTokens(request)));
  }

  /** After this, the request that the provider refused measures more than the window. */
  learnFromOverflow(request: ModelRequest, { contextWindow, promptTokens }: ModelError): void {
    if (contextWindow) this.window = Math.min(contextWindow, this.window ?? contextWindow);
    const rough = roughRequestTokens(request);
    const needed = promptTokens ?? (contextWindow && contextWindow * 1.05);
    if (needed) this.calibrate(request, Math.max(needed, rough * this.#scale));
    const tokens = this.request(request);
    if (tokens <= (this.window ?? tokens)) this.window = Math.floor(tokens * 0.9);
  }
}
