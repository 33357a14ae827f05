// An ordinary agent on the OpenAI SDK, which knows nothing of Coppice. Record it with no key:
//   coppice record --demo -- node examples/refund-agent.mjs
// Then edit the order's `daysAgo` to 12 on the page, and rerun from there.
import OpenAI from "openai";

const tools = {
  look_up_order: { about: "An order's item, price and age.", run: () => ({ item: "kettle", price: 40, daysAgo: 45 }) },
  read_policy: { about: "The refund policy for an order.", run: () => ({ refundWithinDays: 30 }) },
  refund: { about: "Pays an order back.", run: ({ order }) => ({ refunded: order }) },
};
const parameters = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };

const client = new OpenAI();
const messages = [
  { role: "system", content: "You handle refunds for a shop. Check the order and the policy first." },
  { role: "user", content: process.argv[2] ?? "Refund order 1042" },
];

for (;;) {
  const { choices } = await client.chat.completions.create({
    model: process.env.MODEL_NAME ?? "gpt-5-mini",
    messages,
    tools: Object.entries(tools).map(([name, { about }]) => ({
      type: "function",
      function: { name, description: about, parameters },
    })),
  });
  const { message } = choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const { id, function: call } of message.tool_calls) {
    const content = JSON.stringify(tools[call.name].run(JSON.parse(call.arguments)));
    console.error(`${call.name}: ${content}`);
    messages.push({ role: "tool", tool_call_id: id, content });
  }
}
console.log(messages.at(-1).content);
