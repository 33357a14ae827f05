import OpenAI from "openai";
import { names, parameters, results, task } from "./shop.mjs";

const client = new OpenAI();
const tools = names.map((name) => ({ type: "function", name, parameters }));
let next = { input: task };
for (;;) {
  const response = await client.responses.stream({ model: "m", tools, ...next }).finalResponse();
  const calls = response.output.filter(({ type }) => type === "function_call");
  if (!calls.length) {
    console.log(response.output_text);
    break;
  }
  const input = calls.map(({ name, call_id }) => ({ type: "function_call_output", call_id, output: results[name] }));
  next = { input, previous_response_id: response.id };
}
