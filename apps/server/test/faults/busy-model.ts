import { setTimeout as sleep } from "node:timers/promises";
import type { ModelServer, Reply, SentBody } from "@coppice/testing";

export const LEDGER = "ledger.txt";
export const LEDGER_END = "END";

function isWellFormed({ messages }: SentBody): boolean {
  let unanswered: string[] = [];
  for (const { role, content, tool_calls = [], tool_call_id } of messages) {
    if (role === "tool" ? unanswered.shift() !== tool_call_id : unanswered.length) return false;
    if (role === "assistant" && !content && !tool_calls.length) return false;
    if (role === "assistant") unanswered = tool_calls.map(({ id }) => id);
  }
  return !unanswered.length && messages.at(-1)?.role !== "assistant";
}

async function speak(reply: Reply, onWord: () => void): Promise<void> {
  for (const word of ["Working ", "on ", "the ", "柳 ".repeat(40)]) {
    reply.text(word);
    onWord();
    await sleep(1);
  }
}

/**
 * Answers "work" with two calls that each add their own id to the ledger, so a call that ran twice is there twice.
 * Gives the list of the requests that a provider would have refused.
 */
export function keepBusy(model: ModelServer, onWord: () => void): SentBody[] {
  const malformed: SentBody[] = [];
  let calls = 0;
  model.answer = (body) => async (reply) => {
    model.requests.length = 0;
    if (!isWellFormed(body)) malformed.push(body);
    await speak(reply, onWord);
    const last = body.messages.at(-1);
    if (!body.tools || last?.role !== "user" || !/work \d+$/.test(String(last.content))) return reply.finish();
    for (const index of [0, 1]) {
      const id = `call_${++calls}`;
      const args = { path: LEDGER, oldText: LEDGER_END, newText: `${id}\n${LEDGER_END}` };
      reply.toolCall(index, { id, name: "edit_file", args });
    }
    reply.finish("tool_calls");
  };
  return malformed;
}
