import type { ModelServer } from "@coppice/testing";

export const CONCURRENCY = 4;
export const QUESTIONS = Array.from({ length: 1000 }, (_, n) => `Question ${n}`);
export const EXPECTED = "right";

/** Answers at once and in one piece, as a stream or not, as it is asked. */
export function answerRightly(model: ModelServer): void {
  const content = `That is ${EXPECTED}.`;
  model.answer =
    () =>
    (reply, { stream }) => {
      if (stream) {
        reply.text(content);
        return reply.finish();
      }
      const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
      const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
      return reply.response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ choices, usage }));
    };
}

export function expectOneRequestEach({ requests }: ModelServer): void {
  if (requests.length !== QUESTIONS.length) throw new Error(`The model got ${requests.length} requests.`);
}
