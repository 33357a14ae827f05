import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { anthropicEvents, chatEvents, type Product, responsesEvents, type Said, sending } from "@coppice/testing";
import { expect, test } from "vitest";
import { ownProduct } from "./support.ts";

const TURNS_IN_A_RUN = 16;
const RUNS = 4;

function storedBytes({ home }: Product) {
  return readdirSync(join(home, "sessions"), { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .reduce(
      (sum, { parentPath, name }) => sum + (statSync(join(parentPath, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
}

test.each([
  { protocol: "chat-completions", eventsOf: chatEvents, contextWindow: 2000 },
  { protocol: "anthropic", eventsOf: anthropicEvents, contextWindow: 1_000_000 },
  { protocol: "responses", eventsOf: responsesEvents, contextWindow: 1_000_000 },
] as const)(
  "over $protocol in a window of $contextWindow, a late run adds no more to the disk than an early one",
  async ({ protocol, eventsOf, contextWindow }) => {
    const product = await ownProduct({ env: { COPPICE_CONTEXT_WINDOW: String(contextWindow) } });
    const { client, model } = product;
    const baseUrl = protocol === "anthropic" ? new URL(model.url).origin : model.url;
    await client.call("connectProvider", { name: "lab", body: { protocol, baseUrl } });
    let turn = 0;
    const said = (): Said => {
      if (++turn % TURNS_IN_A_RUN === 0) return { text: `Done with turn ${turn}.` };
      const args = JSON.stringify({ path: "notes.txt", content: `Turn ${turn}. `.repeat(20) });
      return { id: `call_${turn}`, name: "write_file", args };
    };
    model.answer = ({ tools }) => sending(eventsOf([tools?.length ? said() : { text: `Up to turn ${turn}.` }]));

    const { sessionId } = await client.call("createSession", { body: {} });
    const added: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      const before = storedBytes(product);
      const body = {
        sessionId,
        text: "Take notes.",
        model: "lab:scripted",
        tools: ["write_file"],
        maxTurns: TURNS_IN_A_RUN,
      };
      expect((await client.call("prompt", { body })).status).toBe("completed");
      added.push(storedBytes(product) - before);
    }
    const [, second = 0, , last = 0] = added;
    expect(last / second).toBeLessThan(1.1);
  },
);
