import { anthropicEvents, chatEvents, responsesEvents, type Step } from "@coppice/testing";
import {
  createAnthropicModel,
  createChatCompletionsModel,
  createResponsesModel,
  type ModelOptions,
} from "../../src/index.ts";
import { ask, connect } from "../support.ts";

export const CHAT = { protocol: "chat-completions", create: createChatCompletionsModel, events: chatEvents };
export const ANTHROPIC = { protocol: "anthropic", create: createAnthropicModel, events: anthropicEvents };
export const RESPONSES = { protocol: "responses", create: createResponsesModel, events: responsesEvents };

export const CALL = { id: "call_1", name: "add", args: '{"a":1}' };
export const TOOL = { name: "add", description: "Adds.", parameters: { type: "object" }, readOnly: true };

export async function connectTo({ create }, overrides: Partial<ModelOptions> = {}) {
  const { server, options } = await connect(overrides);
  const model = create(options);

  /** One exchange. `messages` are the request's, then the reply as it would be stored, then its calls' results. */
  async function turn(step: Step, fields = {}) {
    server.script(step);
    const reply = await ask(model, fields);
    const { content, stopReason, chunks } = reply;
    const stored = JSON.stringify({ role: "assistant", model: "m", content, stopReason, replay: chunks.at(-1).replay });
    const results = content
      .filter(({ type }) => type === "toolCall")
      .map(({ id, name }) => ({ role: "toolResult", toolCallId: id, toolName: name, content: [], isError: false }));
    return {
      ...reply,
      body: server.lastRequest,
      messages: [...(fields.messages ?? []), JSON.parse(stored), ...results],
    };
  }

  return { server, options, model, turn };
}
