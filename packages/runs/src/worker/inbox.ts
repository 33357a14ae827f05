import type { Steering, SteeringMessage } from "@coppice/agent";
import type { AgentEvent, AnswerRequest, ApprovalRequest, ResumeRequest } from "@coppice/protocol";
import pLimit from "p-limit";
import { type Lease, leaseLost, type RunMessage } from "../queue/queue.ts";
import { steeringMessage } from "../sessions/recovery.ts";
import type { LiveJournal } from "./live-journal.ts";

/** Acts on the user's answer. If it throws, the call keeps waiting. */
type OnAnswer<Answer> = (answer: Answer) => Promise<void>;
/** By tool call. */
type Waiting<Answer> = Map<string, OnAnswer<Answer>>;

/** Takes all that is sent to one run: steering, answers to its questions, a resume and a cancel. */
export class Inbox implements Steering {
  readonly #abort = new AbortController();
  readonly signal = this.#abort.signal;
  stoppedAs?: "cancelled" | "interrupted";
  #takesSteering = true;
  readonly #steeringIds = new Set<string>();
  readonly #unread: SteeringMessage[] = [];
  readonly #approvals: Waiting<ApprovalRequest> = new Map();
  readonly #questions: Waiting<AnswerRequest> = new Map();
  #onResume?: (answer: ResumeRequest) => void;
  readonly #oneAnswerAtATime = pLimit(1);

  constructor(
    private readonly runId: string,
    private readonly journal: LiveJournal,
    private readonly lease: Lease,
  ) {}

  /** For a run that is taken over: takes up the steering in its journal that is no entry yet. */
  recall(events: readonly AgentEvent[], isEntry: (id: string) => boolean): void {
    for (const { messageId, text } of events.filter((event) => event.type === "steer")) {
      this.#steeringIds.add(messageId);
      if (!isEntry(messageId)) this.#unread.push(steeringMessage(messageId, text));
    }
  }

  /** Stops the loop of a run that is no longer this server's. */
  leave(): void {
    this.journal.leave();
    this.stop("interrupted");
  }

  get isLeft(): boolean {
    return this.journal.isLeft;
  }

  /** Throws if the run is no longer this server's. To be awaited just before a write, and before a tool starts. */
  async confirmLease(): Promise<void> {
    await this.lease.shared?.confirm();
    if (this.isLeft) throw leaseLost();
  }

  async receive(message: RunMessage): Promise<boolean> {
    if (this.isLeft) throw leaseLost();
    switch (message.type) {
      case "steer":
        return this.#steer(message);
      case "approval":
        return this.#deliver(this.#approvals, message.toolCallId, message.answer);
      case "answer":
        return this.#deliver(this.#questions, message.toolCallId, message.answer);
      case "resume": {
        const onResume = this.#onResume;
        onResume?.(message.answer);
        return onResume !== undefined;
      }
      case "cancel":
        this.stop("cancelled");
        return true;
    }
  }

  stop(status: "cancelled" | "interrupted"): void {
    this.stoppedAs ??= status;
    this.#abort.abort();
  }

  /** Waits for the user's decision on a call, which counts once `onAnswer` has resolved. Rejects when the signal aborts. */
  waitForApproval(
    toolCallId: string,
    signal: AbortSignal,
    onAnswer: OnAnswer<ApprovalRequest>,
  ): Promise<ApprovalRequest> {
    return this.#wait(this.#approvals, toolCallId, signal, onAnswer);
  }

  /** Likewise, for the answer to a question. */
  async waitForAnswer(toolCallId: string, signal: AbortSignal): Promise<AnswerRequest["text"]> {
    return (await this.#wait(this.#questions, toolCallId, signal)).text;
  }

  /** Waits until a held reply is resumed, or gives nothing once the signal aborts. If `check` throws, it keeps waiting. */
  waitForResume(signal: AbortSignal, check: (answer: ResumeRequest) => void): Promise<ResumeRequest | undefined> {
    return new Promise((resolve) => {
      const settle = (answer?: ResumeRequest): void => {
        signal.removeEventListener("abort", giveUp);
        this.#onResume = undefined;
        this.lease.setStatus("running");
        resolve(answer);
      };
      const giveUp = (): void => settle();
      if (signal.aborted) return giveUp();
      signal.addEventListener("abort", giveUp);
      this.#onResume = (answer) => {
        check(answer);
        settle(answer);
      };
      this.lease.setStatus("waiting");
    });
  }

  get hasUnread(): boolean {
    return this.#unread.length > 0;
  }

  take(): SteeringMessage[] {
    return this.#unread.splice(0);
  }

  close(): void {
    this.#takesSteering = false;
  }

  #wait<Answer>(
    waiting: Waiting<Answer>,
    toolCallId: string,
    signal: AbortSignal,
    onAnswer?: OnAnswer<Answer>,
  ): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const stopWaiting = (): void => {
        signal.removeEventListener("abort", giveUp);
        waiting.delete(toolCallId);
        if (!this.#approvals.size && !this.#questions.size) this.lease.setStatus("running");
      };
      const giveUp = (): void => {
        stopWaiting();
        reject(signal.reason);
      };
      signal.addEventListener("abort", giveUp);
      waiting.set(toolCallId, async (answer) => {
        await onAnswer?.(answer);
        stopWaiting();
        resolve(answer);
      });
      this.lease.setStatus("waiting");
    });
  }

  #deliver<Answer>(waiting: Waiting<Answer>, toolCallId: string, answer: Answer): Promise<boolean> {
    return this.#oneAnswerAtATime(async () => {
      const onAnswer = waiting.get(toolCallId);
      await onAnswer?.(answer);
      return onAnswer !== undefined;
    });
  }

  /** Resolves once the message is in the journal, from which recovery brings it back after a crash. */
  async #steer({ messageId, text }: { messageId: string; text: string }): Promise<boolean> {
    if (!this.#steeringIds.has(messageId)) {
      if (!this.#takesSteering) return false;
      this.journal.add({ type: "steer", runId: this.runId, timestamp: Date.now(), messageId, text });
      this.#steeringIds.add(messageId);
      this.#unread.push(steeringMessage(messageId, text));
    }
    await this.journal.sync();
    return true;
  }
}
