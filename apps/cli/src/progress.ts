import { type AgentEvent, mainArgumentOf, previewOf, textOf } from "@coppice/protocol";
import { harmless } from "./terminal.ts";

/** Prints a run for a person or a pipe: the answer on stdout, and everything else on stderr. */
export class Progress {
  /** On a terminal text is shown as it comes. A pipe gets the final answer alone. */
  readonly #isLive = process.stdout.isTTY;
  #isInLine = false;

  show(event: AgentEvent): void {
    switch (event.type) {
      case "message_update":
        if (this.#isLive && event.kind === "text") this.#write(harmless(event.delta));
        return;
      case "tool_execution_start":
        this.#note(`→ ${event.toolName} ${mainArgumentOf({ arguments: event.args })}`);
        return;
      case "tool_execution_end":
        if (event.isError) this.#note(`✕ ${event.toolName}: ${previewOf(textOf(event.result), 200)}`);
        return;
      case "message_end":
        this.#endLine();
        return;
      case "error":
        this.#note(`coppice: ${event.message}`);
        return;
      case "run_done":
        if (!this.#isLive) this.#write(event.answer);
        this.#endLine();
        if (event.status === "cancelled" || event.status === "interrupted")
          this.#note(`coppice: The run was ${event.status}.`);
    }
  }

  #write(text: string): void {
    if (!text) return;
    process.stdout.write(text);
    this.#isInLine = !text.endsWith("\n");
  }

  #endLine(): void {
    if (this.#isInLine) this.#write("\n");
  }

  #note(text: string): void {
    this.#endLine();
    console.error(harmless(text));
  }
}
