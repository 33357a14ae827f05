import { buildContext, ModelError } from "@coppice/agent";
import { AssistantMessage } from "@coppice/protocol";
import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, framesOf, fuzzRuns, mutatedRecords, sending } from "@coppice/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { user } from "../support.ts";
import { ANTHROPIC, CALL, CHAT, connectTo, RESPONSES, TOOL } from "./adapters.ts";

const SAID = [
  { thinking: "Let me see", seal: "sealed" },
  { text: "<think>a</think>On it" },
  CALL,
  { ...CALL, id: "call_2" },
];

test.each([CHAT, ANTHROPIC, RESPONSES])(
  "whatever was done to a stream of $protocol, it gives a reply that can be stored and sent back, or a model's error",
  { timeout: FUZZ_TIMEOUT_MS },
  async (adapter) => {
    const { server, turn } = await connectTo(adapter);
    const streams = damaged(mutatedRecords(adapter.events(SAID)).map(framesOf));
    await fc.assert(
      fc.asyncProperty(streams, async (bytes) => {
        server.requests.length = 0;
        const fields = { messages: [user("hi")], tools: [TOOL] };
        const outcome = await turn(
          ({ response }) => response.writeHead(200, { "content-type": "text/event-stream" }).end(bytes),
          fields,
        ).catch((error) => ({ error }));
        if (outcome.error) {
          expect(outcome.error).toBeInstanceOf(ModelError);
          return void expect(outcome.error.message).not.toMatch(ACCIDENT);
        }
        const [, reply] = outcome.messages;
        AssistantMessage.parse({ ...reply, usage: outcome.usage });
        const messages = buildContext(outcome.messages.map((message) => ({ type: "message", message })));
        expect((await turn(sending(adapter.events([{ text: "ok" }])), { ...fields, messages })).stopReason).toBe(
          "stop",
        );
      }),
      fuzzRuns(150),
    );
  },
);

test.each([CHAT, ANTHROPIC, RESPONSES])(
  "an event of $protocol that is too deep to be stored fails the reply",
  async (adapter) => {
    const { turn } = await connectTo(adapter);
    const deep = `,"more":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
    const frames = framesOf(adapter.events(SAID).map((event) => JSON.stringify(event).replace(/}$/, deep)));
    await expect(turn(({ response }) => response.end(frames))).rejects.toThrow("nested more than 64 deep");
  },
);
