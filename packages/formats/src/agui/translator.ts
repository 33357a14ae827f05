import {
  type AgentEvent,
  type AguiEvent,
  type AguiMessage,
  type AguiRequest,
  type BlockDelta,
  type EventOf,
  isUnfinished,
  type Phase,
  textOf,
} from "@coppice/protocol";
import { type Ask, interruptOf } from "./interrupts.ts";
import { reasoningIdOf, replyMessages } from "./messages.ts";

/** One assistant message as it streams. AG-UI wants each of its parts opened and closed. */
class ReplyStream {
  readonly #callIds = new Map<number, string | undefined>();
  #hasText = false;
  #isReasoning = false;

  constructor(private readonly messageId: string) {}

  *grow({ kind, index, delta, ...call }: BlockDelta): Generator<AguiEvent> {
    if (kind === "thinking") return yield* this.#reason(delta);
    yield* this.#endReasoning();
    const { messageId } = this;
    if (kind === "text") {
      if (!this.#hasText) yield { type: "TEXT_MESSAGE_START", messageId, role: "assistant" };
      this.#hasText = true;
      if (delta) yield { type: "TEXT_MESSAGE_CONTENT", messageId, delta };
      return;
    }
    if (!this.#callIds.has(index)) {
      const { toolCallId, toolName } = call;
      this.#callIds.set(index, toolCallId);
      yield { type: "TOOL_CALL_START", toolCallId, toolCallName: toolName, parentMessageId: messageId };
    }
    if (delta) yield { type: "TOOL_CALL_ARGS", toolCallId: this.#callIds.get(index), delta };
  }

  *end(): Generator<AguiEvent> {
    yield* this.#endReasoning();
    if (this.#hasText) yield { type: "TEXT_MESSAGE_END", messageId: this.messageId };
    for (const toolCallId of this.#callIds.values()) yield { type: "TOOL_CALL_END", toolCallId };
  }

  *#reason(delta: string): Generator<AguiEvent> {
    if (!delta) return;
    const messageId = reasoningIdOf(this.messageId);
    if (!this.#isReasoning) {
      yield { type: "REASONING_START", messageId };
      yield { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" };
    }
    this.#isReasoning = true;
    yield { type: "REASONING_MESSAGE_CONTENT", messageId, delta };
  }

  *#endReasoning(): Generator<AguiEvent> {
    if (!this.#isReasoning) return;
    this.#isReasoning = false;
    const messageId = reasoningIdOf(this.messageId);
    yield { type: "REASONING_MESSAGE_END", messageId };
    yield { type: "REASONING_END", messageId };
  }
}

const INTERRUPTED = {
  code: "interrupted",
  message: "The server stopped during this run. Send a new message to go on.",
};

/** Turns a run's events, from its first, into the AG-UI events that answer one request. It does no I/O. */
export class Translator {
  /** The AG-UI run has ended. After an interrupt, Coppice's own goes on. */
  isDone = false;
  /** What the client should hold, the reply being streamed aside. */
  #messages: AguiMessage[];
  readonly #asks = new Map<string, Ask>();
  #reply?: ReplyStream;
  #step?: Phase;
  #failure = INTERRUPTED;

  constructor(
    private readonly request: AguiRequest,
    /** The client has had the events up to this one. */
    private readonly after: number,
    /** For each call, the event up to which its questions are answered. It may ask again later. */
    private readonly settled: ReadonlyMap<string, number>,
  ) {
    const { messages } = request;
    this.#messages = messages.slice(0, messages.findLastIndex(({ role }) => role === "user") + 1);
  }

  *start(): Generator<AguiEvent> {
    const { threadId, runId, messages } = this.request;
    yield { type: "RUN_STARTED", threadId, runId };
    // A client that comes back holds part of the answer, which is about to be sent again.
    if (!this.after && messages.length > this.#messages.length) yield this.#snapshot();
  }

  translate(event: AgentEvent): AguiEvent[] {
    if (this.isDone) return [];
    const events = [...this.#follow(event)];
    if (event.seq < this.after) return [];
    if (event.seq === this.after) return [this.#snapshot(), ...this.#stepEvent("STEP_STARTED")];
    if (this.#asks.size && !this.#reply && !this.isDone) {
      const interrupts = [...this.#asks.values()].map((ask) => interruptOf(ask, event.seq));
      events.push(...this.#finish({ outcome: { type: "interrupt", interrupts } }));
    }
    return events;
  }

  *#follow(event: AgentEvent): Generator<AguiEvent> {
    switch (event.type) {
      case "phase":
        yield* this.#stepEvent("STEP_FINISHED");
        this.#step = event.phase;
        return yield* this.#stepEvent("STEP_STARTED");
      case "message_update":
        this.#reply ??= new ReplyStream(event.messageId);
        return yield* this.#reply.grow(event);
      case "message_end":
        return yield* this.#endMessage(event);
      case "judge":
        if (event.sentBack) yield this.#withdraw(event.messageId);
        return;
      case "question":
        return this.#wait(event);
      case "tool_permission":
      case "answered":
        if (event.type === "tool_permission" && event.action === "ask") this.#wait(event);
        else this.#asks.delete(event.toolCallId);
        return;
      case "tool_execution_end":
        // A sub-agent that fails leaves what it asked unanswered.
        for (const [id, { via }] of this.#asks) if ([id, via].includes(event.toolCallId)) this.#asks.delete(id);
        return;
      case "error":
        this.#failure = { code: event.code, message: event.message };
        return;
      case "run_done":
        return yield* this.#endRun(event);
    }
  }

  #wait(ask: Ask): void {
    const settledAt = [ask.toolCallId, ask.via ?? ""].map((id) => this.settled.get(id) ?? 0);
    if (ask.seq > Math.max(...settledAt)) this.#asks.set(ask.toolCallId, ask);
    else this.#asks.delete(ask.toolCallId);
  }

  *#endMessage({ messageId: id, message }: EventOf<"message_end">): Generator<AguiEvent> {
    if (message.role === "toolResult") {
      const result = { role: "tool", toolCallId: message.toolCallId, content: textOf(message) } as const;
      this.#messages.push({ id, ...result });
      yield { type: "TOOL_CALL_RESULT", messageId: id, ...result };
    }
    if (message.role !== "assistant") return;
    const streamed = this.#reply;
    this.#reply = undefined;
    if (streamed) yield* streamed.end();
    if (!isUnfinished(message)) this.#messages.push(...replyMessages(id, message));
    // Send a snapshot: nothing else can withdraw a draft that broke off, or deliver a reply whose deltas were lost.
    if (isUnfinished(message) || !streamed) yield this.#snapshot();
  }

  *#endRun({ status, answer }: EventOf<"run_done">): Generator<AguiEvent> {
    if (this.#reply) yield* [...this.#reply.end(), this.#snapshot()];
    if (status === "completed") return yield* this.#finish({ result: answer, outcome: { type: "success" } });
    if (status === "cancelled") return yield* this.#finish({ outcome: { type: "cancelled" } });
    this.isDone = true;
    yield* this.#stepEvent("STEP_FINISHED");
    yield { type: "RUN_ERROR", ...this.#failure };
  }

  #finish(fields: object): AguiEvent[] {
    const { threadId, runId } = this.request;
    this.isDone = true;
    return [...this.#stepEvent("STEP_FINISHED"), { type: "RUN_FINISHED", threadId, runId, ...fields }];
  }

  #stepEvent(type: "STEP_STARTED" | "STEP_FINISHED"): AguiEvent[] {
    return this.#step ? [{ type, stepName: this.#step }] : [];
  }

  #withdraw(messageId: string): AguiEvent {
    this.#messages = this.#messages.filter(({ id }) => id !== messageId && id !== reasoningIdOf(messageId));
    return this.#snapshot();
  }

  #snapshot(): AguiEvent {
    return { type: "MESSAGES_SNAPSHOT", messages: [...this.#messages] };
  }
}
