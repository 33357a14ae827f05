import { join } from "node:path";
import { textOf } from "@coppice/protocol";
import { REPOSITORY } from "@coppice/testing";
import { expect, test } from "vitest";
import { prepare } from "./support.ts";

const agent = (name: string) => join(import.meta.dirname, `agents/${name}.mjs`);
const REFUSAL = "No refund: order 1042 is 45 days old, and the limit is 30.\n";

test.each([
  { sdk: "openai on Chat", script: join(REPOSITORY, "examples/refund-agent.mjs"), before: 0 },
  { sdk: "openai with previous_response_id", script: agent("responses"), before: 0 },
  { sdk: "@anthropic-ai/sdk", script: agent("anthropic"), before: 0 },
  { sdk: "ai with item references", script: agent("ai"), before: 1 },
  { sdk: "@openai/agents with a handoff", script: agent("handoff"), before: 2 },
])("$sdk is recorded, replayed, edited and held", { timeout: 120_000 }, async ({ script, before }) => {
  const product = await prepare({ demo: true });
  await product.serve();
  const { client } = product;
  const record = (...flags: string[]) => product.run(["record", ...flags, "--", process.execPath, script]);

  const first = await record("--demo");
  expect(first, first.stderr).toMatchObject({ code: 0, stdout: REFUSAL });
  const id = first.stderr.match(/\/s\/(\S+)/)?.[1] ?? "";
  const entries = async () => (await client.call("getSession", { id })).entries ?? [];
  const withText = async (text: string) =>
    (await entries()).findLast((entry) => entry.type === "message" && textOf(entry.message).includes(text));
  const recorded = await entries();
  expect(recorded.map(({ parentId }) => parentId)).toEqual([null, ...recorded.slice(0, -1).map((entry) => entry.id)]);

  const offline = await record("--offline");
  expect(offline, offline.stderr).toMatchObject({ code: 0, stdout: REFUSAL });
  expect(offline.stderr).toContain(`${before + 3} replies came from the record`);
  expect(await entries()).toHaveLength(recorded.length);

  const entryId = (await withText('"daysAgo":45'))?.id ?? "";
  const { leafId } = await client.call("editEntry", { id, entryId, body: { text: '{"daysAgo":12}' } });
  const rerun = await record("--demo", "--from", leafId ?? "");
  expect(rerun.stdout, rerun.stderr).toBe("Refunded order 1042, which is 12 days old.\n");
  expect(rerun.stderr).toMatch(new RegExp(`; ${before + 1} repl\\w+ came from the record`));

  const held = product.spawn(["record", "--demo", "--pause", "--", process.execPath, script, "Refund order 7"]);
  for (let replies = 0; replies <= before; replies++) {
    const body = replies < before ? {} : { text: "Ask a person." };
    const resume = async () => client.call("resumeRun", { id: (await entries()).at(-1)?.runId ?? "", body });
    await expect.poll(resume).toEqual({ ok: true });
  }
  expect([await held.exitCode, held.stdout], held.stderr).toEqual([0, "Ask a person.\n"]);
  expect((await client.call("getRecording", { id })).pause).toBe(false);
});
