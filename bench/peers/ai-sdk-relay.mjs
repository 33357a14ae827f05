// The Vercel AI SDK as its docs serve it from Node: streamText, piped to the response as a UI message stream.
import { writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { stepCountIs, streamText, tool } from "ai";
import * as z from "zod";
import { serve } from "./serve.mjs";

const model = createOpenAICompatible({ name: "scripted", baseURL: process.env.MODEL_URL })("scripted");
const tools = {
  write_file: tool({
    description: "Writes a file.",
    inputSchema: z.object({ path: z.string(), content: z.string() }),
    execute: ({ path, content }) => writeFile(path, content).then(() => "Written."),
  }),
};

serve(async (request, response) => {
  const { text } = await json(request);
  streamText({ model, tools, prompt: text, stopWhen: stepCountIs(5) }).pipeUIMessageStreamToResponse(response);
});
