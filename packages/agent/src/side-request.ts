import { type AssistantMessage, type Draft, finishDraft, growDraft, messageOf } from "@coppice/protocol";
import type * as z from "zod";
import { ModelError, type ModelFinish, type ModelRequest } from "./model.ts";
import { MOST_OVERFLOWS, sendRequest, withRetries } from "./reply.ts";
import type { Asker, Step } from "./run.ts";
import { defineTool, definitionOf } from "./tool.ts";
import { unquoteArguments } from "./unquote.ts";

async function* askOnce(run: Asker, request: ModelRequest): Step<AssistantMessage["content"]> {
  const requestId = run.host.newId();
  let draft: Draft = [];
  let finish: ModelFinish = { kind: "finish", stopReason: "stop" };
  for await (const chunk of yield* sendRequest(run, request, requestId)) {
    if (chunk.kind === "finish") finish = chunk;
    else draft = growDraft(draft, chunk);
  }
  yield { type: "model_response", requestId, usage: finish.usage };
  if (finish.notice) yield { type: "notice", message: finish.notice };
  return finishDraft(draft, finish.stopReason);
}

/**
 * A model call that is no turn of the conversation, for a plan, a verdict or a summary. Its reply is no entry.
 * If the provider says that the request overflowed, it is prepared again for the smaller window.
 */
export async function* sideRequest(
  run: Asker,
  prepare: () => ModelRequest | Step<ModelRequest>,
): Step<AssistantMessage["content"]> {
  const { estimator } = run;
  for (let overflows = 1; ; overflows++) {
    const prepared = prepare();
    const request = "messages" in prepared ? prepared : yield* prepared;
    if (estimator.window !== undefined && estimator.request(request) > estimator.window) {
      throw new ModelError(`The request would not fit the context window of ${estimator.window} tokens.`);
    }
    try {
      return yield* withRetries(run, () => askOnce(run, request));
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== "overflow" || overflows === MOST_OVERFLOWS) throw error;
      estimator.learnFromOverflow(request, error);
    }
  }
}

export interface Form<Schema extends z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  /** What the user is told if the model hands in nothing usable. */
  otherwise: string;
}

/** Gets structured output by asking for one call of one tool. The call is never forced, since many servers cannot, so there may be none. */
export async function* askToSubmit<Schema extends z.ZodObject>(
  run: Asker,
  { otherwise, ...form }: Form<Schema>,
  prepare: (tools: ModelRequest["tools"]) => ModelRequest | Step<ModelRequest>,
): Step<z.output<Schema> | undefined> {
  const tool = definitionOf(defineTool({ ...form, execute: () => "" }));
  let why = `The model made no valid call of ${form.name}.`;
  try {
    const content = yield* sideRequest(run, () => prepare([tool]));
    for (const block of content) {
      const submitted =
        block.type === "toolCall" &&
        block.name === form.name &&
        form.schema.safeParse(unquoteArguments(block.arguments, tool)).data;
      if (submitted) return submitted;
    }
  } catch (error) {
    if (run.signal.aborted || !(error instanceof ModelError)) throw error;
    why = messageOf(error);
  }
  yield { type: "notice", message: `${otherwise} ${why}` };
  return undefined;
}
