import { type AssistantMessage, toolCallsOf } from "@coppice/protocol";
import { wholeMessage } from "./announce.ts";
import { withinWindow } from "./compaction/window.ts";
import { Interleaver } from "./interleaver.ts";
import type { ModelRequest } from "./model.ts";
import { streamReply } from "./reply.ts";
import { withRetries } from "./retries.ts";
import type { Run, Step } from "./run.ts";
import { ToolScheduler } from "./tool-scheduler.ts";

/** One model call, tried until it succeeds or cannot, and its tools. */
export async function* takeTurn(run: Run, turn: number): Step<AssistantMessage> {
  yield { type: "turn_start", turn };
  const steps = new Interleaver();
  const reply = steps.start(
    withRetries(run, () => withinWindow(run, (request) => replyAndRunTools(run, request, steps))),
  );
  yield* steps.events();
  yield { type: "turn_end", turn };
  return reply;
}

async function* replyAndRunTools(run: Run, request: ModelRequest, steps: Interleaver): Step<AssistantMessage> {
  const scheduler = new ToolScheduler(run, steps);
  try {
    yield { type: "phase", phase: "thinking" };
    const reply = yield* streamReply(run, request, (draft, delta) => scheduler.notice(draft, delta));
    const calls = toolCallsOf(reply);
    if (calls.length) yield { type: "phase", phase: "tools" };
    for (const [index, call] of calls.entries()) {
      const result = await scheduler.resultOf(calls, index);
      run.guard.record(call, result);
      yield* wholeMessage(run, result);
    }
    return reply;
  } finally {
    await scheduler.abortRest();
  }
}
