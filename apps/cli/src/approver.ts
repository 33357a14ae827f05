import {
  type AgentEvent,
  type ApprovalRequest,
  describeRule,
  type EventOf,
  hasCode,
  messageOf,
  type Question,
  questionTextOf,
  revealHidden,
} from "@coppice/protocol";
import type { ChatInput } from "./chat/input.ts";
import type { Connection } from "./connection.ts";
import { decline, readAnswer } from "./question.ts";
import {
  escapeControls,
  hasTerminal,
  jsonLine,
  printError,
  type ReadLine,
  styled,
  withTypedLines,
} from "./terminal.ts";

type Ask = EventOf<"tool_permission"> & { question: Question };

const PROMPT = "Allow it? y, always, or no [reason]: ";

type Asked = Pick<Ask, "toolName" | "reason" | "question" | "via">;

function describeAsk({ toolName, reason, question, via }: Asked, scope: string): string {
  // The bar on each line keeps the call's text from being mistaken for Coppice's own output.
  const call = questionTextOf(toolName, question).text.trimEnd().replace(/^/gm, "│ ");
  const always = revealHidden(describeRule(question.rule));
  const heading = styled("yellow", `? ${toolName}${via ? ", for a sub-agent" : ""}: ${reason}`);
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

async function askUntilAnswered(ask: Asked, scope: string, readLine: ReadLine): Promise<ApprovalRequest> {
  console.error(describeAsk(ask, scope));
  for (;;) {
    const answer = parseAnswer((await readLine(PROMPT))?.trim() ?? "no");
    if (answer) return answer;
  }
}

export function askInTerminal(ask: Asked, signal: AbortSignal, scope: string): Promise<ApprovalRequest> {
  return withTypedLines(signal, (readLine) => askUntilAnswered(ask, scope, readLine));
}

type Waiting = Ask | EventOf<"question">;

function waitingIn(event: AgentEvent): Waiting | undefined {
  if (event.type === "question") return event;
  if (event.type !== "tool_permission" || event.action !== "ask" || !event.question) return undefined;
  return { ...event, question: event.question };
}

/** Answers a run's approvals and questions. The events go on meanwhile, since a page may answer first. */
export class Approver {
  readonly #open = new Map<Waiting, AbortController>();
  /** The terminal shows one question at a time. */
  #turn = Promise.resolve();
  #shown?: Waiting;

  /** A chat already reads the terminal, so there the questions go through its `input`. */
  constructor(
    private readonly connection: Connection,
    private readonly input?: ChatInput,
  ) {}

  see(event: AgentEvent): void {
    const waiting = waitingIn(event);
    if (event.type === "tool_permission" || event.type === "answered" || event.type === "question") {
      // A run that another server has taken over asks again.
      this.#withdraw(({ toolCallId }) => toolCallId === event.toolCallId, waiting ? "" : "\nAnswered elsewhere.");
    } else if (event.type === "tool_execution_end") {
      // A sub-agent that fails leaves what it asked unanswered.
      this.#withdraw(({ toolCallId, via }) => [toolCallId, via].includes(event.toolCallId), "");
    }
    if (!waiting) return;
    const withdrawn = new AbortController();
    this.#open.set(waiting, withdrawn);
    this.#turn = this.#turn.then(() => this.#answer(waiting, withdrawn.signal));
  }

  /** Withdraws the questions that are open. */
  close(): void {
    for (const withdrawn of this.#open.values()) withdrawn.abort();
    this.#open.clear();
  }

  #withdraw(isOver: (waiting: Waiting) => boolean, note: string): void {
    for (const [waiting, withdrawn] of this.#open) {
      if (!isOver(waiting)) continue;
      withdrawn.abort();
      this.#open.delete(waiting);
      if (waiting === this.#shown) console.error(note);
    }
  }

  async #read<Answer>(
    waiting: Waiting,
    signal: AbortSignal,
    ask: (readLine: ReadLine) => Promise<Answer>,
  ): Promise<Answer> {
    const { input } = this;
    this.#shown = waiting;
    const answer = await (input ? ask((prompt) => input.answer(prompt, signal)) : withTypedLines(signal, ask));
    this.#shown = undefined;
    return answer;
  }

  async #answer(waiting: Waiting, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const call = { id: waiting.runId, toolCallId: waiting.toolCallId };
    try {
      if (waiting.type === "question") {
        const text = hasTerminal()
          ? await this.#read(waiting, signal, (read) => readAnswer(waiting, read))
          : decline(waiting);
        await this.connection.call("answerQuestion", { ...call, body: { text } });
      } else {
        const ask = (read: ReadLine): Promise<ApprovalRequest> => askUntilAnswered(waiting, "session", read);
        const body = hasTerminal() ? await this.#read(waiting, signal, ask) : denyWithAdvice(waiting);
        await this.connection.call("answerApproval", { ...call, body });
      }
    } catch (error) {
      if (signal.aborted || hasCode(error, "not_waiting")) return;
      printError(`The answer was not taken. ${messageOf(error)}`);
    }
  }
}
