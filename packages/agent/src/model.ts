import type { AgentMessage, BlockDelta, RequestPurpose, ToolDefinition, Usage } from "@coppice/protocol";

/** A request in no provider's format. `messages` is well formed: see `buildContext`. */
export interface ModelRequest {
  purpose: RequestPurpose;
  systemPrompt: string;
  messages: readonly AgentMessage[];
  tools: readonly ToolDefinition[];
  temperature?: number;
  maxTokens?: number;
}

/** A request as it goes to the provider, without credentials. */
export interface WireRequest {
  protocol: string;
  /** Absent for a model that runs in this process. */
  url?: string;
  body: Record<string, unknown>;
}

export interface ModelFinish {
  kind: "finish";
  stopReason: "stop" | "length";
  usage?: Usage;
}

/**
 * Blocks are numbered from 0 in the order in which they first appear, and may grow in turns.
 * A tool call's first delta has its name, and its id if the provider gave one.
 */
export type ModelChunk = BlockDelta | ModelFinish;

export interface StreamContext {
  signal: AbortSignal;
  /** To be awaited before each request is sent. */
  onRequest(request: WireRequest): Promise<void>;
}

export interface Model {
  /** As users write it, such as `openai:gpt-5` or `demo`. */
  readonly name: string;
  /** Ends with a `finish` chunk, or throws: `ModelError` when the provider fails, anything once the signal aborts. */
  stream(request: ModelRequest, context: StreamContext): AsyncIterable<ModelChunk>;
}

/** The provider failed. The message is for the user: the provider's words, what to try, and no key. */
export class ModelError extends Error {
  override readonly name = "ModelError";
}
