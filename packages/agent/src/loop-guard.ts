import { isObject, type ToolCall, type ToolResultMessage } from "@coppice/protocol";
import { RunFailure } from "./run.ts";

const MOST_INTERCEPTIONS = 3;

function inKeyOrder(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Stops a call that is identical to the last two that really ran, if their results were identical too. */
export class LoopGuard {
  #last?: { key: string; result: string; times: number };
  #interceptions = 0;
  #lastIntercepted = "";
  /** Caches the last key, which is needed several times in a row and may cover a whole file of arguments. */
  #keyed?: { call: ToolCall; key: string };

  /** Equal for calls that ask for the same thing. */
  keyOf(call: ToolCall): string {
    if (this.#keyed?.call !== call)
      this.#keyed = { call, key: JSON.stringify([call.name, call.arguments, call.rawArguments], inKeyOrder) };
    return this.#keyed.key;
  }

  isSameAsLast(key: string): boolean {
    return this.#last?.key === key;
  }

  /** Call this only after the results of all earlier calls are recorded. */
  stops(key: string): boolean {
    return this.#last?.key === key && this.#last.times >= 2;
  }

  record(call: ToolCall, { content, isError, failure, durationMs }: ToolResultMessage): void {
    if (failure === "repeated") {
      this.#interceptions++;
      this.#lastIntercepted = call.name;
    }
    if (durationMs === undefined) return;
    const [key, result] = [this.keyOf(call), JSON.stringify([content, isError])];
    const isRepeat = this.#last?.key === key && this.#last.result === result;
    this.#last = { key, result, times: isRepeat ? 2 : 1 };
  }

  failIfStuck(): void {
    if (this.#interceptions < MOST_INTERCEPTIONS) return;
    throw new RunFailure(
      "loop_detected",
      `The model kept repeating a call of ${this.#lastIntercepted} after being told to stop. Say what to do instead, or try another model.`,
    );
  }
}
