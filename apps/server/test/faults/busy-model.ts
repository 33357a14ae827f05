import { setTimeout as sleep } from "node:timers/promises";
import type { ModelServer, Reply, ScriptedCall, SentBody } from "@coppice/testing";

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

type LedgerCall = (id: string) => ScriptedCall;

const editLedger: LedgerCall = (id) => ({
  name: "edit_file",
  args: { path: LEDGER, oldText: LEDGER_END, newText: `${id}\n${LEDGER_END}` },
});

/**
 * Answers "work" with two calls that each add their own id to the ledger, so a call that ran twice is there twice.
 * "delegate" passes such work on, "remember" keeps a memory, and "buy" is for a recorded agent.
 * Gives the list of the requests that a provider would have refused.
 */
export function keepBusy(model: ModelServer, onWord: () => void, ledgerCall = editLedger): SentBody[] {
  const malformed: SentBody[] = [];
  let calls = 0;
  model.answer = (body) => async (reply) => {
    model.requests.length = 0;
    if (!isWellFormed(body)) malformed.push(body);
    await speak(reply, onWord);
    const last = body.messages.at(-1);
    const [, word, number] = /(\w+) (\d+)$/.exec(String(last?.content)) ?? [];
    const scripts: Record<string, LedgerCall[]> = {
      work: [ledgerCall, ledgerCall],
      delegate: [() => ({ name: "delegate", args: { task: `work ${number}` } })],
      remember: [(id) => ({ name: "remember", args: { text: `Fact_${id}` } })],
      buy: [() => ({ name: "price", args: {} })],
    };
    if (!body.tools || last?.role !== "user" || !scripts[word]) return reply.finish();
    for (const [index, call] of scripts[word].entries()) {
      const id = `call_${++calls}`;
      reply.toolCall(index, { id, ...call(id) });
    }
    reply.finish("tool_calls");
  };
  return malformed;
}
