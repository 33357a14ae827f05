import {
  type BlockDelta,
  type Draft,
  JsonScanner,
  type ToolCall,
  type ToolResultMessage,
  toolCallOf,
} from "@coppice/protocol";
import type { Run } from "./run.ts";
import { runsBeside } from "./tool.ts";
import { runToolCall } from "./tool-call.ts";
import { notJsonProblem, refusal, resultMessage } from "./tool-outcome.ts";

/**
 * Decides when each call of one assistant message starts. A read-only call starts as soon as its arguments are
 * whole, beside others. Any other call waits for the message's end and for all before it, and holds back those after.
 */
export class ToolScheduler {
  readonly #started = new Map<string, { call: ToolCall; result: Promise<ToolResultMessage> }>();
  readonly #scanners = new Map<number, JsonScanner>();
  readonly #keys = new Set<string>();
  readonly #abort = new AbortController();
  readonly #signal: AbortSignal;
  #hasSeenEffects = false;

  constructor(private readonly run: Run) {
    this.#signal = AbortSignal.any([run.signal, this.#abort.signal]);
  }

  onDelta(draft: Draft, { index, delta, toolName }: BlockDelta): void {
    if (toolName !== undefined) {
      this.#hasSeenEffects ||= !this.#mayStartEarly(toolName);
      if (!this.#hasSeenEffects) this.#scanners.set(index, new JsonScanner());
    }
    const block = draft[index];
    if (!block || !this.#scanners.get(index)?.feed(delta).isClosed) return;
    this.#scanners.delete(index);
    const call = toolCallOf(block);
    if (call.rawArguments === undefined) this.#startAhead(call);
  }

  /** Call this in call order, once the message has ended and the results before `index` are recorded. */
  async resultOf(calls: readonly ToolCall[], index: number): Promise<ToolResultMessage> {
    const [call, ...later] = calls.slice(index);
    if (!call) throw new RangeError(`There is no call ${index}.`);
    const started = this.#start(call);
    this.#keys.add(this.run.guard.keyOf(call));
    if (runsBeside(this.run.tools, call)) {
      const barrier = later.findIndex((next) => !runsBeside(this.run.tools, next));
      for (const read of barrier < 0 ? later : later.slice(0, barrier)) this.#startAhead(read);
    }
    const result = await started.result;
    // The call started early, when its arguments looked complete, but more text followed and made them invalid.
    const wasSpoiled = call.rawArguments !== undefined && started.call !== call;
    return wasSpoiled ? resultMessage(call, refusal("bad_arguments", notJsonProblem(call))) : result;
  }

  /** Calls that started early have no use once their message has failed. */
  async abortRest(): Promise<void> {
    if (!this.#started.size) return;
    this.#abort.abort();
    await Promise.allSettled([...this.#started.values()].map(({ result }) => result));
  }

  /**
   * A call that may be a repeat does not start early, since the loop guard needs the results of the calls before it.
   */
  #startAhead(call: ToolCall): void {
    const key = this.run.guard.keyOf(call);
    if (!this.#keys.has(key) && !this.run.guard.isSameAsLast(key)) this.#start(call);
    this.#keys.add(key);
  }

  #mayStartEarly(name: string): boolean {
    return this.run.tools.some((tool) => tool.name === name && tool.readOnly && !tool.runsBeside);
  }

  #start(call: ToolCall): { call: ToolCall; result: Promise<ToolResultMessage> } {
    const started = this.#started.get(call.id) ?? {
      call,
      result: this.run.events.start(runToolCall(this.run, call, this.#signal)),
    };
    this.#started.set(call.id, started);
    return started;
  }
}
