import { type AssistantMessage, toolCallsOf } from "@coppice/protocol";
import { wholeMessage } from "./announce.ts";
import { Interleaver } from "./interleaver.ts";
import { streamReply } from "./reply.ts";
import type { Run, Step } from "./run.ts";
import { ToolScheduler } from "./tool-scheduler.ts";

/** One model call and its tools. */
export async function* takeTurn(run: Run, turn: number): Step<AssistantMessage> {
  yield { type: "turn_start", turn };
  const steps = new Interleaver();
  const reply = steps.start(replyAndRunTools(run, new ToolScheduler(run, steps)));
  yield* steps.events();
  yield { type: "turn_end", turn };
  return reply;
}

async function* replyAndRunTools(run: Run, scheduler: ToolScheduler): Step<AssistantMessage> {
  try {
    yield { type: "phase", phase: "thinking" };
    const reply = yield* streamReply(run, (draft, delta) => scheduler.notice(draft, delta));
    const calls = toolCallsOf(reply);
    if (calls.length) yield { type: "phase", phase: "tools" };
    for (const index of calls.keys()) yield* wholeMessage(run, await scheduler.resultOf(calls, index));
    return reply;
  } finally {
    scheduler.abortRest();
  }
}
