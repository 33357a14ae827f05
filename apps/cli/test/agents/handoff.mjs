import { Agent, run, tool } from "@openai/agents";
import { names, parameters, results, task } from "./shop.mjs";

const tools = names.map((name) => tool({ name, description: name, parameters, execute: () => results[name] }));
const refunds = new Agent({ name: "refunds", instructions: "Handle refunds.", model: "m", tools });
const desk = new Agent({ name: "desk", instructions: "Pass people on.", model: "m", handoffs: [refunds] });
const { lastAgent, history } = await run(desk, "use transfer_to_refunds");
console.log((await run(lastAgent, [...history, { role: "user", content: task }])).finalOutput);
