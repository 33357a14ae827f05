import { type AgentEvent, type EventOf, type Streaming, textOf } from "@coppice/protocol";
import { paginate } from "../markdown/paginate.ts";
import { asText } from "../markdown/writing.ts";
import type { MessageLimit } from "../platform.ts";
import { Approval } from "./approval.ts";
import { Question } from "./question.ts";
import { Reply } from "./reply.ts";
import type { Part } from "./screen.ts";
import { StatusLine } from "./status-line.ts";

const ENDINGS = {
  cancelled: "Stopped.",
  interrupted: "Coppice was stopped in the middle of this. Write again to go on.",
};

export function noteOf(text: string, limit: MessageLimit): Part {
  const messages = paginate(asText(text), limit).map((markdown) => ({ markdown }));
  return { isGrowing: false, wanted: () => messages };
}

/** What a run's events so far should look like in a chat. */
export class Transcript {
  readonly parts: Part[] = [];
  /** By name, each as it was last written. */
  readonly artifacts = new Map<string, EventOf<"artifact">>();
  /** Those that wait, by their call. */
  readonly approvals = new Map<string, Approval>();
  /** Those that wait, by their call, oldest first. */
  readonly questions = new Map<string, Question>();
  isOver = false;
  readonly #replies = new Map<string, Reply>();
  readonly #status = new StatusLine();
  /** The text of the last reply. */
  #answer?: string;

  constructor(
    private readonly streaming: Streaming,
    private readonly limit: MessageLimit,
  ) {}

  take(event: AgentEvent): void {
    this.#status.take(event);
    if (!this.#status.isBlank && !this.parts.includes(this.#status)) this.parts.push(this.#status);
    switch (event.type) {
      case "message_update":
        if (event.kind === "text") this.#reply(event.messageId).add(event.delta);
        return;
      case "message_end":
        if (event.message.role !== "assistant") return;
        this.#answer = textOf(event.message);
        if (event.message.stopReason === "error") this.#reply(event.messageId).withdraw();
        else this.#reply(event.messageId).end(this.#answer);
        if (event.message.stopReason === "length") this.note("The model reached its limit of output here.");
        return;
      case "judge":
        if (event.sentBack) this.#reply(event.messageId).withdraw();
        else if (!event.passed) this.note(`This answer did not pass the judge: ${event.missing}`);
        return;
      case "tool_permission":
        if (event.action === "ask") this.#wait(this.approvals, new Approval(event, this.limit));
        else this.#settle(event.toolCallId, event.action);
        return;
      case "question":
        this.#wait(this.questions, new Question(event, this.limit));
        return;
      case "answered":
        this.#answered(event.toolCallId, event.text);
        return;
      case "tool_execution_end":
        // A sub-agent that fails leaves what it asked unanswered.
        this.#expire(({ toolCallId, via }) => [toolCallId, via].includes(event.toolCallId));
        return;
      case "artifact":
        this.artifacts.set(event.name, event);
        return;
      case "error":
        this.note(`✕ ${event.message}`);
        return;
      case "run_done":
        if (event.status === "cancelled" || event.status === "interrupted") this.note(ENDINGS[event.status]);
        if (event.status === "completed" && this.#answer?.trim() === "") this.note("The model's answer is empty.");
        this.end();
    }
  }

  note(text: string): void {
    this.parts.push(noteOf(text, this.limit));
  }

  end(): void {
    this.#expire(() => true);
    this.isOver = true;
  }

  #reply(messageId: string): Reply {
    const known = this.#replies.get(messageId);
    if (known) return known;
    const reply = new Reply(this.streaming, this.limit);
    this.#replies.set(messageId, reply);
    this.parts.push(reply);
    return reply;
  }

  #wait<Asked extends Approval | Question>(waiting: Map<string, Asked>, asked: Asked): void {
    // A run that another server has taken over asks again.
    if (waiting.has(asked.event.toolCallId)) return;
    waiting.set(asked.event.toolCallId, asked);
    this.parts.push(asked);
  }

  #expire(isOver: (event: { toolCallId: string; via?: string }) => boolean): void {
    for (const [callId, { event }] of this.approvals) if (isOver(event)) this.#settle(callId, "expired");
    for (const [callId, { event }] of this.questions) if (isOver(event)) this.#answered(callId, null);
  }

  #answered(callId: string, text: string | null): void {
    const question = this.questions.get(callId);
    if (question) question.answer = text;
    this.questions.delete(callId);
  }

  #settle(callId: string, outcome: Approval["outcome"]): void {
    const approval = this.approvals.get(callId);
    if (approval) approval.outcome = outcome;
    this.approvals.delete(callId);
  }
}
