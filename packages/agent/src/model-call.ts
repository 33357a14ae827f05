import { type AssistantMessage, type Draft, finishDraft, growDraft, type Usage } from "@coppice/protocol";
import { type ModelChunk, ModelError, type ModelFinish, type ModelRequest, type WireRequest } from "./model.ts";
import { withRetries } from "./retries.ts";
import type { Run, Step } from "./run.ts";
import { wellFormed } from "./well-formed.ts";

/** Announces a request, and gives its reply: it ends with `finish`, or throws. */
export async function* sendRequest(
  { model, host, signal, gauge }: Run,
  request: ModelRequest,
  requestId: string,
): Step<AsyncIterable<ModelChunk>> {
  const { purpose } = request;
  yield {
    type: "model_request",
    requestId,
    purpose,
    contextTokens: gauge.request(request),
    contextWindow: gauge.window,
  };
  return (async function* () {
    let isFinished = false;
    const onRequest = (wire: WireRequest): Promise<void> => host.onRequest({ ...wire, requestId, purpose });
    for await (const chunk of model.stream(wellFormed(request), { signal, onRequest })) {
      signal.throwIfAborted();
      isFinished ||= chunk.kind === "finish";
      yield chunk;
    }
    if (!isFinished)
      throw new ModelError(`The reply of ${model.name} ended before it was finished.`, { kind: "passing" });
  })();
}

export interface SideReply {
  content: AssistantMessage["content"];
  usage?: Usage;
}

/** A model call beside the conversation, for a plan, a verdict or a summary. Its reply is no entry. */
export function askAside(run: Run, request: ModelRequest): Step<SideReply> {
  return withRetries(run, async function* () {
    const requestId = run.host.newId();
    let draft: Draft = [];
    let finish: ModelFinish = { kind: "finish", stopReason: "stop" };
    for await (const chunk of yield* sendRequest(run, request, requestId)) {
      if (chunk.kind === "finish") finish = chunk;
      else draft = growDraft(draft, chunk);
    }
    const { usage, stopReason } = finish;
    yield { type: "model_response", requestId, usage };
    return { content: finishDraft(draft, stopReason), usage };
  });
}
