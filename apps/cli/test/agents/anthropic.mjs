import Anthropic from "@anthropic-ai/sdk";
import { names, parameters, results, task } from "./shop.mjs";

const client = new Anthropic();
const tools = names.map((name) => ({ name, input_schema: parameters }));
const messages = [{ role: "user", content: task }];
for (;;) {
  const { content } = await client.messages.stream({ model: "m", max_tokens: 500, tools, messages }).finalMessage();
  const calls = content.filter(({ type }) => type === "tool_use");
  if (!calls.length) {
    console.log(content.at(-1).text);
    break;
  }
  const answers = calls.map(({ id, name }) => ({ type: "tool_result", tool_use_id: id, content: results[name] }));
  messages.push({ role: "assistant", content }, { role: "user", content: answers });
}
