import type { EventBody, Question, RequestPurpose, SessionEntry, ToolCall, UserMessage } from "@coppice/protocol";
import type { Model, WireRequest } from "./model.ts";
import type { Decision, Permission, Tool } from "./tool.ts";

export interface SteeringMessage {
  /** The id that its entry gets. */
  id: string;
  message: UserMessage;
}

/** Messages that the user sends while the run is going on. */
export interface Steering {
  take(): SteeringMessage[];
  /** From now on no message is accepted. */
  close(): void;
}

/** Everything that the loop needs from the world. */
export interface Host {
  newId(): string;
  /** Epoch milliseconds. */
  now(): number;
  /** Asked once for each call to a known tool with valid arguments. If it throws, the call fails without running. */
  permit(call: ToolCall): Promise<Permission>;
  /** Waits for the user, where `permit` said to ask. Rejects when the signal aborts. */
  approve(call: ToolCall, question: Question, signal: AbortSignal): Promise<Decision>;
  /** Awaited before a request is sent. If it throws, the run fails. */
  onRequest(request: WireRequest & { requestId: string; purpose: RequestPurpose }): Promise<void>;
  steering: Steering;
}

export interface AgentOptions {
  runId: string;
  sessionId: string;
  /** From the root to the entry that the run starts from. */
  path: readonly SessionEntry[];
  /** Without one, the run goes on from the end of `path`. */
  prompt?: UserMessage;
  model: Model;
  tools: readonly Tool[];
  systemPrompt: string;
  temperature?: number;
  maxTokens?: number;
  maxTurns: number;
  signal: AbortSignal;
  host: Host;
}

/** A run under way. `path` grows by each entry that is announced, before the step that announced it resumes. */
export interface Run extends AgentOptions {
  path: SessionEntry[];
  usedCallIds: Set<string>;
}

/** A part of a run: it yields events, and returns its outcome. */
export type Step<Outcome = void> = AsyncGenerator<EventBody, Outcome, undefined>;

/** Ends a run as failed, under this code. */
export class RunFailure extends Error {
  override readonly name = "RunFailure";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
