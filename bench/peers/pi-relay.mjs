// pi's Agent as its README uses it. Deltas go out without the partial message, as in pi's own proxy protocol.
import { writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { Agent } from "@earendil-works/pi-agent-core";
import { Type } from "@earendil-works/pi-ai";
import { serve } from "./serve.mjs";

const model = {
  id: "scripted",
  name: "scripted",
  api: "openai-completions",
  provider: "scripted",
  baseUrl: process.env.MODEL_URL,
  reasoning: false,
  input: ["text"],
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: 1_000_000,
  maxTokens: 100_000,
};
const tools = [
  {
    name: "write_file",
    label: "Write",
    description: "Writes a file.",
    parameters: Type.Object({ path: Type.String(), content: Type.String() }),
    async execute(_id, { path, content }) {
      await writeFile(path, content);
      return { content: [{ type: "text", text: "Written." }], details: {} };
    },
  },
];

serve(async (request, response) => {
  const { text } = await json(request);
  const agent = new Agent({ initialState: { model, tools }, getApiKey: () => "unused" });
  response.writeHead(200, { "content-type": "text/event-stream" });
  agent.subscribe(({ type, assistantMessageEvent: update }) => {
    const event = update ? { type: update.type, contentIndex: update.contentIndex, delta: update.delta } : { type };
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  });
  await agent.prompt(text);
  response.end();
});
