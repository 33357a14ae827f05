import { type AgentEvent, counted, mainArgumentOf, previewOf } from "@coppice/protocol";
import { asText } from "../markdown/writing.ts";
import type { Outgoing } from "../platform.ts";
import type { Part } from "./screen.ts";

const ACTIVITY_LENGTH = 80;
const PHASES: Record<string, string | undefined> = {
  planning: "planning",
  validating: "checking the answer",
  compacting: "summarising the oldest turns",
};

/** One line that sums up a run's tool calls and its current activity. If no tool ran, it is removed when the run ends. */
export class StatusLine implements Part {
  readonly isGrowing = true;
  #steps = 0;
  #failures = 0;
  #activity?: string;

  get isBlank(): boolean {
    return !this.#steps && !this.#activity;
  }

  take(event: AgentEvent): void {
    if (event.type === "tool_execution_start") {
      this.#activity = `${event.toolName} ${mainArgumentOf({ arguments: event.args })}`;
    } else if (event.type === "tool_execution_end") {
      this.#steps++;
      this.#failures += Number(event.isError);
    } else if (event.type === "phase") {
      this.#activity = PHASES[event.phase] ?? (this.#steps ? undefined : this.#activity);
    } else if (event.type === "retry") {
      this.#activity = "the model failed, trying again";
    } else if (event.type === "run_done") {
      this.#activity = undefined;
    }
  }

  wanted(): Outgoing[] {
    const steps = counted(this.#steps, "step");
    const count = this.#failures ? `${steps}, ${this.#failures} failed` : steps;
    const pieces = [this.#steps && count, this.#activity && `${previewOf(this.#activity, ACTIVITY_LENGTH)}…`];
    return this.isBlank ? [] : [{ markdown: `⚙ ${asText(pieces.filter(Boolean).join(" · "))}`, isQuiet: true }];
  }
}
