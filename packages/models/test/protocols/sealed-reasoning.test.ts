import { failing, sending } from "@coppice/testing";
import { describe, expect, test } from "vitest";
import { ask, user } from "../support.ts";
import { ANTHROPIC, CALL, CHAT, connectTo, RESPONSES } from "./adapters.ts";

const sealsIn = (body) => JSON.stringify(body).match(/seal-\d/g) ?? [];

describe.each([
  { ...ANTHROPIC, refusal: "messages.1.content.0: Invalid `signature` in `thinking` block" },
  { ...RESPONSES, refusal: "The encrypted content gAAA could not be verified." },
])("$protocol", (adapter) => {
  const thinking = (n) =>
    sending(
      adapter.events([
        { thinking: "hm", seal: `seal-${n}` },
        { ...CALL, id: `c${n}` },
      ]),
    );

  async function afterOneTurn() {
    const connection = await connectTo(adapter);
    const { messages } = await connection.turn(thinking(1), { messages: [user("hi")] });
    return { ...connection, messages };
  }

  test("reasoning goes back to the model that made it, turn after turn", async () => {
    const { turn, messages } = await afterOneTurn();
    const second = await turn(thinking(2), { messages });
    expect(sealsIn((await turn(thinking(3), { messages: second.messages })).body)).toEqual(["seal-1", "seal-2"]);
  });

  test("it goes to no other model, server or protocol", async () => {
    const { server, options, messages } = await afterOneTurn();
    const others = [
      [adapter, { modelId: "other" }],
      [adapter, { baseUrl: server.url.replace("/v1", "/other/v1") }],
      ...[CHAT, ANTHROPIC, RESPONSES].filter(({ create }) => create !== adapter.create).map((other) => [other, {}]),
    ];
    for (const [{ create, events }, changes] of others) {
      server.script(sending(events([{ text: "ok" }])));
      await ask(create({ ...options, ...changes }), { messages });
      expect(JSON.stringify(server.lastRequest)).not.toMatch(/seal-|fc_|rs_/);
    }
  });

  test("reasoning that is refused is left out from then on, and newer reasoning is not", async () => {
    const { server, turn, messages } = await afterOneTurn();
    server.script(failing(400, adapter.refusal));
    const second = await turn(thinking(2), { messages });
    expect(second.sent.map(({ body }) => sealsIn(body))).toEqual([["seal-1"], []]);
    expect(sealsIn((await turn(thinking(3), { messages: second.messages })).body)).toEqual(["seal-2"]);
  });

  test("reasoning that is unsealed, or that nothing followed, stays out", async () => {
    const { turn } = await connectTo(adapter);
    const said = [{ thinking: "unsealed" }, { text: "so" }, { thinking: "last", seal: "seal-1" }, { text: " " }];
    const { messages } = await turn(sending(adapter.events(said, true)), { messages: [user("hi")] });
    const { body } = await turn(thinking(2), { messages: [...messages, user("go on")] });
    expect(JSON.stringify(body)).not.toMatch(/unsealed|seal-1|msg_/);
  });
});
