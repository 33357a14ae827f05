import type { Reply } from "./model-server.ts";

/** A part of a reply, in no protocol's terms. `seal` is the signature, or the encrypted content. */
export type Said =
  { text: string; phase?: string } | { thinking: string; seal?: string } | { id: string; name: string; args: string };

export type WireEvent = Record<string, unknown>;

function halves(text: string): string[] {
  const characters = [...text];
  return [characters.splice(0, characters.length >> 1).join(""), characters.join("")];
}

/** The reply that is made of these events, and ends after the last. */
export function sending(events: readonly WireEvent[]): (reply: Reply) => void {
  return (reply) => {
    const frames = events.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
    reply.write(frames.join(""));
    reply.response.end();
  };
}

// In each protocol, a reply reads 100 tokens, 60 of them from the cache, and writes 10.

export function chatEvents(said: readonly Said[], isCutShort = false): WireEvent[] {
  const deltas = said.flatMap((part, index): object[] => {
    if ("text" in part) return halves(part.text).map((content) => ({ content }));
    if ("thinking" in part) return halves(part.thinking).map((piece) => ({ reasoning_content: piece }));
    const pieces = halves(part.args).map((piece) => ({ index, function: { arguments: piece } }));
    return [{ index, id: part.id, function: { name: part.name } }, ...pieces].map((call) => ({ tool_calls: [call] }));
  });
  const usage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 60 } };
  return [
    ...deltas.map((delta) => ({ choices: [{ delta }] })),
    { choices: [{ delta: {}, finish_reason: isCutShort ? "length" : "stop" }], usage },
  ];
}

function anthropicBlock(part: Said): [start: object, deltas: object[]] {
  if ("text" in part)
    return [{ type: "text", text: "" }, halves(part.text).map((text) => ({ type: "text_delta", text }))];
  if ("thinking" in part) {
    const deltas = halves(part.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
    return [{ type: "thinking", thinking: "" }, [...deltas, { type: "signature_delta", signature: part.seal ?? "" }]];
  }
  const deltas = halves(part.args).map((piece) => ({ type: "input_json_delta", partial_json: piece }));
  return [{ type: "tool_use", id: part.id, name: part.name, input: {} }, deltas];
}

export function anthropicEvents(said: readonly Said[], isCutShort = false): WireEvent[] {
  const naturalStop = said.some((part) => "args" in part) ? "tool_use" : "end_turn";
  return [
    { type: "message_start", message: { usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 } } },
    ...said
      .map(anthropicBlock)
      .flatMap(([start, deltas], index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    {
      type: "message_delta",
      delta: { stop_reason: isCutShort ? "max_tokens" : naturalStop },
      usage: { input_tokens: null, output_tokens: 10 },
    },
    { type: "message_stop" },
  ];
}

function responsesItem(part: Said, index: number): { start: WireEvent; end: object; delta: string; text: string } {
  if ("text" in part) {
    const { text, phase } = part;
    const start = { type: "message", id: `msg_${index}`, role: "assistant", phase };
    return { start, end: { content: [{ type: "output_text", text }] }, delta: "output_text", text };
  }
  if ("thinking" in part) {
    const text = part.thinking;
    const end = { summary: [{ type: "summary_text", text }], encrypted_content: part.seal };
    return { start: { type: "reasoning", id: `rs_${index}` }, end, delta: "reasoning_summary_text", text };
  }
  const start = { type: "function_call", id: `fc_${index}`, call_id: part.id, name: part.name };
  return { start, end: { arguments: part.args }, delta: "function_call_arguments", text: part.args };
}

export function responsesEvents(said: readonly Said[], isCutShort = false): WireEvent[] {
  const usage = { input_tokens: 100, output_tokens: 10, input_tokens_details: { cached_tokens: 60 } };
  return [
    { type: "response.created", response: {} },
    ...said.map(responsesItem).flatMap(({ start, end, delta, text }, index) => [
      { type: "response.output_item.added", output_index: index, item: start },
      ...halves(text).map((piece) => ({
        type: `response.${delta}.delta`,
        output_index: index,
        item_id: start.id,
        delta: piece,
      })),
      { type: "response.output_item.done", output_index: index, item: { ...start, ...end } },
    ]),
    isCutShort
      ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: "max_output_tokens" } } }
      : { type: "response.completed", response: { usage } },
  ];
}
