import type {
  EventBody,
  Question,
  ReasoningEffort,
  RequestPurpose,
  SessionEntry,
  ToolCall,
  ToolResultMessage,
  Usage,
  UserMessage,
} from "@coppice/protocol";
import type { TokenEstimator } from "./compaction/token-estimator.ts";
import type { EventMerger } from "./event-merger.ts";
import type { LoopGuard } from "./loop-guard.ts";
import type { Model, WireRequest } from "./model.ts";
import type { Resumption } from "./resumption.ts";
import type { Decision, Permission, Tool } from "./tool.ts";

export interface SteeringMessage {
  /** The id that its entry gets. */
  id: string;
  message: UserMessage;
}

/** Messages that the user sends while the run is going on. */
export interface Steering {
  readonly hasUnread: boolean;
  take(): SteeringMessage[];
  /** From now on no message is accepted. */
  close(): void;
}

/** Everything that the loop needs from the world. */
export interface Host {
  newId(): string;
  /** Epoch milliseconds. */
  now(): number;
  /** Rejects when the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  /** Asked once for each call to a known tool with valid arguments. If it throws, the call fails without running. */
  permit(call: ToolCall): Promise<Permission>;
  /** Waits for the user, where `permit` said to ask. Rejects when the signal aborts. */
  approve(call: ToolCall, question: Question, signal: AbortSignal): Promise<Decision>;
  /**
   * Identifies where the user is asked. Runs that ask in the same place, as sub-agents do, share a lasting approval.
   */
  askedAt?(): object | undefined;
  /** Awaited before a request is sent. If it throws, the run fails. */
  onRequest(request: WireRequest & { requestId: string; purpose: RequestPurpose }): Promise<void>;
  steering: Steering;
}

export interface AgentOptions {
  runId: string;
  sessionId: string;
  /** The path to the entry that the run starts from: all of it, or the part that `pathInReach` keeps. */
  path: readonly SessionEntry[];
  /** Whether a call on the whole path has this id. Needed only if `path` does not begin at the root. */
  isCallIdTaken?(id: string): boolean;
  /** Without one, the run goes on from the end of `path`. */
  prompt?: UserMessage;
  /** Calls of the last reply on `path` that are run before the model is asked. */
  pendingCalls?: readonly ToolCall[];
  /** Results of that reply's later calls that still hold, and are added after those. */
  keptResults?: readonly ToolResultMessage[];
  /** For a run that another server began. `path` then ends with the entries that it has so far. */
  resumed?: Resumption;
  model: Model;
  tools: readonly Tool[];
  systemPrompt: string;
  temperature?: number;
  maxTokens?: number;
  reasoningEffort?: ReasoningEffort;
  maxTurns: number;
  maxRunTokens?: number;
  maxCost?: number;
  /** For a sub-agent: the limit that the run which started it has reached, if any. */
  outerLimit?(): Error | undefined;
  plan?: boolean;
  judge?: boolean;
  /** Default: to answer. */
  task?: { type: "compact"; hint?: string } | { type: "summary"; branch: readonly SessionEntry[] };
  signal: AbortSignal;
  host: Host;
}

/** A run under way. `path` grows by each entry that is announced, before the step that announced it resumes. */
export interface Run extends AgentOptions {
  path: SessionEntry[];
  usedCallIds: Set<string>;
  spent: Usage;
  /** A sub-agent's model whose cost is unknown. */
  unpricedModel?: string;
  estimator: TokenEstimator;
  guard: LoopGuard;
  events: EventMerger;
}

/** The part of a run that is needed to make a model call. */
export interface Asker extends Pick<Run, "model" | "signal" | "estimator"> {
  host: Pick<Host, "newId" | "sleep" | "onRequest">;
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

/** A run appends under its own last entry, never under the session's leaf. */
export function nextEntry(run: Run, entryId: string): { entryId: string; parentId: string | null } {
  return { entryId, parentId: run.path.at(-1)?.id ?? null };
}
