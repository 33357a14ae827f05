// What other agents and their providers send.

const IMAGE = "iVBORw0KGgo=";
const IMAGE_URL = `data:image/png;base64,${IMAGE}`;
const schema = { type: "object", properties: { item: { type: "string" } } };
const args = '{"item":"fig"}';
const chatCall = { id: "c1", type: "function", function: { name: "price", arguments: args } };
const chatReply = { role: "assistant", content: "Wait", reasoning_content: "hm", tool_calls: [chatCall] };
const chatRequest = {
  model: "m",
  stream: true,
  tools: [{ type: "function", function: { name: "price", description: "Costs", parameters: schema } }],
  response_format: { type: "text" },
  messages: [
    { role: "system", content: "Be brief" },
    {
      role: "user",
      content: [
        { type: "text", text: "fig?" },
        { type: "image_url", image_url: { url: IMAGE_URL } },
      ],
    },
    chatReply,
    { role: "tool", tool_call_id: "c1", content: "3" },
  ],
};
const chatBody = {
  id: "r",
  choices: [{ index: 0, message: chatReply, finish_reason: "tool_calls" }],
  usage: { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 1 } },
};
const items = [
  { type: "reasoning", id: "rs_1", summary: [{ type: "summary_text", text: "hm" }], encrypted_content: "sealed" },
  { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text: "Wait" }] },
  { type: "function_call", id: "fc_1", call_id: "c1", name: "price", arguments: args },
  { type: "custom_tool_call", call_id: "c3", name: "patch", input: "a" },
];
const blocks = [
  { type: "thinking", thinking: "hm", signature: "sealed" },
  { type: "text", text: "Wait" },
  { type: "tool_use", id: "c1", name: "price", input: { item: "fig" } },
];

export const WIRE_SAMPLES = [
  { path: "chat/completions", request: chatRequest, reply: chatBody },
  {
    path: "responses",
    request: {
      model: "m",
      instructions: "Be brief",
      previous_response_id: null,
      tools: [
        { type: "function", name: "price", parameters: schema },
        { type: "namespace", name: "n", tools: [{ type: "custom", name: "patch" }] },
      ],
      input: [
        { role: "developer", content: "Be kind" },
        { type: "compaction", encrypted_content: "sealed" },
        { role: "user", content: [{ type: "input_image", image_url: IMAGE_URL }] },
        ...items,
        { type: "function_call_output", call_id: "c1", output: "3" },
        { type: "custom_tool_call_output", call_id: "c3", output: [{ type: "input_text", text: "ok" }] },
        { type: "item_reference", id: "msg_0" },
        { type: "agent_message", recipient: "b", content: [{ text: "fig?" }] },
      ],
    },
    reply: { id: "resp_1", status: "completed", output: items, usage: { input_tokens: 9, output_tokens: 2 } },
  },
  {
    path: "messages",
    request: {
      model: "m",
      max_tokens: 99,
      stream: true,
      system: [{ type: "text", text: "Be brief", cache_control: { type: "ephemeral" } }],
      tools: [{ name: "price", input_schema: schema }],
      messages: [
        {
          role: "user",
          content: [{ type: "image", source: { type: "base64", media_type: "image/png", data: IMAGE } }],
        },
        { role: "assistant", content: blocks },
        {
          role: "user",
          content: [
            { type: "tool_result", tool_use_id: "c1", content: [{ type: "text", text: "3" }], is_error: false },
            { type: "text", text: "And?" },
          ],
        },
      ],
    },
    reply: { id: "r", content: blocks, stop_reason: "tool_use", usage: { input_tokens: 9, output_tokens: 2 } },
  },
] as const;

const asked = {
  role: "user",
  parts: [
    { type: "text", content: "fig?" },
    { type: "blob", mime_type: "image/png", content: IMAGE },
  ],
};
const called = {
  role: "assistant",
  parts: [{ type: "tool_call", id: "c1", name: "price", arguments: { item: "fig" } }],
};

/** The attributes of spans, in each of the three conventions. */
export const SPANS = [
  {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "gpt-4o",
    "gen_ai.conversation.id": "talk",
    "gen_ai.usage.input_tokens": 9,
    "gen_ai.system_instructions": [{ type: "text", content: "Be brief" }],
    "gen_ai.tool.definitions": [{ name: "price", parameters: schema }],
    "gen_ai.input.messages": [asked],
    "gen_ai.output.messages": [called],
  },
  {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "price",
    "gen_ai.tool.call.id": "c1",
    "gen_ai.tool.call.result": "3",
  },
  {
    "ai.operationId": "ai.generateText.doGenerate",
    "ai.prompt.messages": [
      { role: "user", content: "pear?" },
      { role: "assistant", content: [{ type: "tool-call", toolCallId: "c2", toolName: "price", input: {} }] },
      { role: "tool", content: [{ type: "tool-result", toolCallId: "c2", output: { type: "text", value: "4" } }] },
    ],
    "ai.response.text": "Four",
    "ai.response.toolCalls": [{ toolCallId: "c4", toolName: "price", input: args }],
  },
  {
    "openinference.span.kind": "LLM",
    "input.value": chatRequest,
    "output.value": chatBody,
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.content": "fig?",
    "llm.output_messages.0.message.role": "assistant",
    "llm.output_messages.0.message.tool_calls.0.tool_call.id": "c1",
  },
];
