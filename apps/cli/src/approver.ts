import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "@coppice/client";
import {
  type AgentEvent,
  type ApprovalRequest,
  describeRule,
  type EventOf,
  messageOf,
  type Question,
  questionTextOf,
  revealHidden,
} from "@coppice/protocol";
import type { ChatInput } from "./chat/input.ts";
import type { Connection } from "./connection.ts";
import { escapeControls, hasTerminal, jsonLine, printError, styled } from "./terminal.ts";

type Ask = EventOf<"tool_permission"> & { question: Question };

const TYPE_AHEAD_MS = 100;
const PROMPT = "Allow it? y, always, or no [reason]: ";

type Asked = Pick<Ask, "toolName" | "reason" | "question">;

function describeAsk({ toolName, reason, question }: Asked, scope: string): string {
  // The bar keeps a line of the call from passing for one of ours.
  const call = questionTextOf(toolName, question).text.trimEnd().replace(/^/gm, "│ ");
  const always = revealHidden(describeRule(question.rule));
  const heading = styled("yellow", `? ${toolName}: ${reason}`);
  return (
    heading + escapeControls(`\n${call}\n"${question.lasts ? "y" : "always"}" allows, in this ${scope}, ${always}.`)
  );
}

function denyWithAdvice({ toolName, reason, question: { allowedIn, rule } }: Asked): ApprovalRequest {
  const lines = [
    `${toolName} was denied, since there is no terminal to ask in. ${reason}`,
    `To allow it, ${allowedIn ? `use --permissions ${allowedIn}. To allow no more than this, ` : ""}add the rule below to "allow" in the`,
    "home's coppice.json, and restart the server if one is running.",
    `  ${jsonLine(rule)}`,
  ];
  console.error(styled("yellow", lines.join("\n")));
  return { decision: "deny", reason: "There is no terminal to ask in. Do not try it in another way." };
}

function parseAnswer(line: string): ApprovalRequest | undefined {
  if (/^y(es)?$/i.test(line)) return { decision: "allow" };
  if (/^a(lways)?$/i.test(line)) return { decision: "allow", remember: true };
  const denial = line.match(/^no?(?:[\s,:]+(.*))?$/i);
  return denial ? { decision: "deny", reason: denial[1] } : undefined;
}

async function askUntilAnswered(
  ask: Asked,
  scope: string,
  readLine: () => Promise<string | undefined>,
): Promise<ApprovalRequest> {
  console.error(describeAsk(ask, scope));
  for (;;) {
    const answer = parseAnswer((await readLine())?.trim() ?? "no");
    if (answer) return answer;
  }
}

export async function askInTerminal(ask: Asked, signal: AbortSignal, scope = "session"): Promise<ApprovalRequest> {
  // The terminal keeps its own line editing, and Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<undefined>((resolve) => lines.once("close", () => resolve(undefined)));
  try {
    // Lines that were typed before the question are read now, and dropped.
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    return await askUntilAnswered(ask, scope, async () =>
      process.stdin.readableEnded ? undefined : Promise.race([lines.question(PROMPT, { signal }), ended]),
    );
  } finally {
    lines.close();
  }
}

/** Answers the calls of a run that ask. The events go on meanwhile, since a page may answer first. */
export class Approver {
  /** By tool call. */
  readonly #open = new Map<string, AbortController>();
  /** The terminal shows one question at a time. */
  #turn = Promise.resolve();
  #shown?: AbortController;

  /** A chat already reads the terminal, so there the questions go through its `input`. */
  constructor(
    private readonly connection: Connection,
    private readonly input?: ChatInput,
  ) {}

  see(event: AgentEvent): void {
    if (!("toolCallId" in event) || !event.toolCallId) return;
    const { toolCallId } = event;
    const earlier = this.#open.get(toolCallId);
    earlier?.abort();
    this.#open.delete(toolCallId);
    if (earlier && earlier === this.#shown)
      console.error(event.type === "tool_permission" ? "\nAnswered elsewhere." : "");
    if (event.type !== "tool_permission" || event.action !== "ask" || !event.question) return;
    const [ask, withdrawn] = [{ ...event, question: event.question }, new AbortController()];
    this.#open.set(toolCallId, withdrawn);
    this.#turn = this.#turn.then(() => this.#answer(ask, withdrawn));
  }

  /** Withdraws the questions that are open. */
  close(): void {
    for (const withdrawn of this.#open.values()) withdrawn.abort();
    this.#open.clear();
  }

  async #decide(ask: Ask, signal: AbortSignal): Promise<ApprovalRequest> {
    const { input } = this;
    if (!hasTerminal()) return denyWithAdvice(ask);
    return input ? askUntilAnswered(ask, "session", () => input.answer(PROMPT, signal)) : askInTerminal(ask, signal);
  }

  async #answer(ask: Ask, withdrawn: AbortController): Promise<void> {
    const { signal } = withdrawn;
    if (signal.aborted) return;
    this.#shown = withdrawn;
    try {
      const body = await this.#decide(ask, signal);
      this.#shown = undefined;
      const { runId: id, toolCallId } = ask;
      await this.connection.call("answerApproval", { id, toolCallId, body });
    } catch (error) {
      if (signal.aborted || (error instanceof ApiError && error.code === "not_waiting")) return;
      printError(`The answer was not taken. ${messageOf(error)}`);
    }
  }
}
