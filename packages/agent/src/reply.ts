import {
  type AssistantMessage,
  type BlockDelta,
  type Draft,
  finishDraft,
  growDraft,
  type StopReason,
  type Usage,
} from "@coppice/protocol";
import { messageEnd } from "./announce.ts";
import { buildContext } from "./context.ts";
import { ModelError, type ModelFinish, type ModelRequest } from "./model.ts";
import type { Run, Step } from "./run.ts";
import { definitionOf } from "./tool.ts";
import { wellFormed } from "./well-formed.ts";

function turnRequest({ path, tools, systemPrompt, temperature, maxTokens }: Run): ModelRequest {
  const messages = buildContext(path);
  return wellFormed({
    purpose: "turn",
    systemPrompt,
    messages,
    tools: tools.map(definitionOf),
    temperature,
    maxTokens,
  });
}

/** Servers send empty ids, and reuse them from turn to turn. */
function claimCallId({ usedCallIds, host }: Run, wanted: string | undefined): string {
  const id = wanted && !usedCallIds.has(wanted) ? wanted : `call_${host.newId()}`;
  usedCallIds.add(id);
  return id;
}

/** Streams one assistant message. If the model fails or is stopped, what it had said is kept, and this throws. */
export async function* streamReply(
  run: Run,
  onGrowth: (draft: Draft, delta: BlockDelta) => void,
): Step<AssistantMessage> {
  const { model, signal, host } = run;
  const [requestId, messageId] = [host.newId(), host.newId()];
  const start = { type: "message_start", messageId, role: "assistant" } as const;
  let draft: Draft = [];
  let finish: ModelFinish | undefined;

  const messageSoFar = (stopReason: StopReason, usage?: Usage): AssistantMessage => ({
    role: "assistant",
    content: finishDraft(draft, stopReason),
    model: model.name,
    ...(usage && { usage }),
    stopReason,
  });

  yield { type: "model_request", requestId, purpose: "turn" };
  try {
    const chunks = model.stream(turnRequest(run), {
      signal,
      onRequest: (wire) => host.onRequest({ ...wire, requestId, purpose: "turn" }),
    });
    for await (const chunk of chunks) {
      signal.throwIfAborted();
      if (chunk.kind === "finish") {
        finish = chunk;
        continue;
      }
      if (!draft.length) yield start;
      const delta: BlockDelta = { kind: chunk.kind, index: chunk.index, delta: chunk.delta };
      if (chunk.kind === "toolCall" && !draft[chunk.index]) {
        delta.toolCallId = claimCallId(run, chunk.toolCallId);
        delta.toolName = chunk.toolName ?? "";
      }
      draft = growDraft(draft, delta);
      yield { type: "message_update", messageId, ...delta };
      onGrowth(draft, delta);
    }
    if (!finish) throw new ModelError(`The reply of ${model.name} ended before it was finished. Try again.`);
  } catch (error) {
    if (draft.length) yield messageEnd(run, messageId, messageSoFar(signal.aborted ? "aborted" : "error"));
    throw error;
  }

  const callsTools = finish.stopReason === "stop" && draft.some((block) => block.kind === "toolCall");
  const message = messageSoFar(callsTools ? "toolUse" : finish.stopReason, finish.usage);
  if (!draft.length) yield start;
  yield messageEnd(run, messageId, message);
  return message;
}
