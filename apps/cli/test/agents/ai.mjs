import assert from "node:assert";
import { openai } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs } from "ai";
import { names, parameters, results, task } from "./shop.mjs";

const tools = Object.fromEntries(
  names.map((name) => [name, { inputSchema: jsonSchema(parameters), execute: () => results[name] }]),
);
const settings = { model: openai("m"), tools, stopWhen: stepCountIs(9), maxRetries: 0 };
// The second request names the first reply by an item reference.
const greeting = { role: "user", content: "Hello" };
const { response } = await generateText({ ...settings, messages: [greeting] });
const messages = [greeting, ...response.messages, { role: "user", content: task }];
const { text, request } = await generateText({ ...settings, messages });
assert.match(JSON.stringify(request.body), /item_reference/);
console.log(text);
