import type { Client } from "@coppice/client";
import {
  type AgentEvent,
  mainArgumentOf,
  previewOf,
  stepLinesOf,
  type Todo,
  textOf,
  todoLinesOf,
} from "@coppice/protocol";
import { escapeControls, type Style, styled } from "./terminal.ts";

/** Their question or list is shown in place of the call. */
const SHOWN_OTHERWISE = ["ask_user", "update_todos"];

/** What Coppice did beside the model's turns, a line at a time. */
function remarksOn(event: AgentEvent): string[] {
  switch (event.type) {
    case "plan":
      return [`Plan: ${event.plan.goal}`, ...stepLinesOf(event.plan).map((line) => `  ${line}`)];
    case "judge":
      if (event.passed) return ["✓ The answer passed the judge."];
      return event.sentBack
        ? [`✕ The judge sent the draft back: ${event.missing}`, "── next draft ──"]
        : [`✕ The answer did not pass the judge: ${event.missing}`];
    case "retry":
      return [`↻ Trying again in ${event.delayMs / 1000} s. ${event.reason}`];
    case "compaction": {
      const what = event.summary ? "were summarised" : "were left out";
      return [`The oldest turns ${what}: about ${event.tokensBefore} tokens became ${event.tokensAfter}.`];
    }
    case "subagent":
      return [`  ↳ ${event.agent ?? "A sub-agent"} works in session ${event.childSessionId}`];
    case "notice":
      return [event.message];
    default:
      return [];
  }
}

/** Prints a run for a person or a pipe: the answer on stdout, and everything else on stderr. */
export class Progress {
  /** On a terminal text is shown as it comes. A pipe gets the final answer alone. */
  readonly #isLive = process.stdout.isTTY;
  #isInLine = false;
  #todos: Todo[] = [];

  show(event: AgentEvent): void {
    switch (event.type) {
      case "message_update":
        if (this.#isLive && event.kind === "text") this.#write(escapeControls(event.delta));
        return;
      case "tool_execution_start":
        if (!SHOWN_OTHERWISE.includes(event.toolName))
          this.#note(`→ ${event.toolName} ${mainArgumentOf({ arguments: event.args })}`, "dim");
        return;
      case "tool_execution_end":
        if (event.isError) this.#note(`✕ ${event.toolName}: ${previewOf(textOf(event.result), 200)}`, "red");
        else if (event.toolName === "delegate") this.#note(`  ↲ ${previewOf(textOf(event.result))}`, "dim");
        else if (event.result.details?.todos) this.#showTodos(event.result.details.todos);
        return;
      case "message_end":
        this.#endLine();
        if (event.message.role === "user")
          for (const { text } of event.message.memories ?? []) this.#note(`Recalled: ${previewOf(text, 200)}`, "dim");
        if (this.#isLive && event.message.role === "assistant" && event.message.stopReason === "error")
          this.#note(
            `✕ That reply ${event.message.callInText ? "is no answer" : "broke off"}, and does not count.`,
            "red",
          );
        return;
      case "error":
        this.#note(`coppice: ${event.message}`, "red");
        return;
      case "run_done":
        if (!this.#isLive) this.#write(event.answer);
        this.#endLine();
        if (event.status === "cancelled" || event.status === "interrupted")
          this.#note(`coppice: The run was ${event.status}.`, "yellow");
        return;
      default:
        for (const line of remarksOn(event)) this.#note(line);
    }
  }

  /** Prints the whole list when its items change, and one line when only their states do. */
  #showTodos(todos: Todo[]): void {
    const isSame =
      todos.length === this.#todos.length && todos.every(({ text }, index) => text === this.#todos[index]?.text);
    this.#todos = todos;
    const count = `To do: ${todos.filter(({ status }) => status === "done").length} of ${todos.length} done`;
    const lines = todoLinesOf(isSame ? todos.filter(({ status }) => status === "active") : todos);
    this.#note([count, ...lines.map((line) => previewOf(line))].join(isSame ? " · " : "\n  "), "dim");
  }

  #write(text: string): void {
    if (!text) return;
    process.stdout.write(text);
    this.#isInLine = !text.endsWith("\n");
  }

  #endLine(): void {
    if (this.#isInLine) this.#write("\n");
  }

  #note(text: string, style?: Style): void {
    this.#endLine();
    console.error(style ? styled(style, text) : escapeControls(text));
  }
}

/** Says what the page's tool list would: otherwise a model that lacks a tool seems just not to use it. */
export async function warnOfToolProblems(client: Client): Promise<void> {
  const { ownTools, mcpServers } = await client.call("listTools", { query: {} });
  const problems = [
    ...ownTools.map(({ file, error }) => error && `tools/${file} is not loaded: ${error}`),
    ...mcpServers.map(({ name, error }) => error && `The MCP server ${name} is down: ${error}`),
    ...mcpServers.flatMap(({ name, warnings = [] }) => warnings.map((warning) => `MCP server ${name}: ${warning}`)),
  ];
  for (const problem of problems) if (problem) console.error(styled("yellow", `coppice: ${problem}`));
}
