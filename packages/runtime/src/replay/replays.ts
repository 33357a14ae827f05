import { EventEmitter, once } from "node:events";
import { type ApprovalRequest, CoppiceError, messageOf, type ReplayEvent, type ReplayRequest } from "@coppice/protocol";
import { newId } from "../ids.ts";
import type { Admission } from "../runs/admission.ts";
import type { Services } from "../services.ts";
import type { Sink } from "../streams/streams.ts";
import { parsePatterns } from "./compare.ts";
import { type Ask, replay } from "./replay.ts";

/** The replays under way. Each lasts only as long as its reader listens. */
export class Replays {
  /** By the question's id. */
  readonly #answers = new EventEmitter<Record<`answer ${string}`, [ApprovalRequest]>>();
  readonly #closing = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly admission: Admission,
  ) {}

  async stream(sessionId: string, { ignore = [] }: ReplayRequest, sink: Sink): Promise<void> {
    const { cache, secrets } = this.services;
    const patterns = parsePatterns(ignore);
    const signal = AbortSignal.any([sink.signal, this.#closing.signal]);
    const tell = (event: ReplayEvent): Promise<void> => sink.send([{ json: JSON.stringify(secrets.redactAll(event)) }]);
    const ask = async (question: Ask): Promise<ApprovalRequest> => {
      const questionId = newId();
      const answered = once(this.#answers, `answer ${questionId}`, { signal });
      const [[answer]] = await Promise.all([answered, tell({ type: "ask", ...question, questionId })]);
      return answer;
    };
    await this.admission.admit(() =>
      cache.use(sessionId, async ({ state }) => {
        sink.open();
        await replay(this.services, state, patterns, { signal, tell, ask }).catch((error: unknown) => {
          if (signal.aborted) return tell({ type: "error", code: "shutting_down", message: "The server is stopping." });
          const code = error instanceof CoppiceError ? error.code : "internal";
          return tell({ type: "error", code, message: messageOf(error) });
        });
        await tell({ type: "done" });
      }),
    );
  }

  answer(questionId: string, answer: ApprovalRequest): void {
    if (this.#answers.emit(`answer ${questionId}`, answer)) return;
    throw new CoppiceError("not_waiting", "That question is not open. It was answered, or its replay has ended.");
  }

  close(): void {
    this.#closing.abort();
  }
}
