import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chatSaying, newUser, teamProduct } from "./team-support.ts";

test("a session stays its user's, whatever happens to its header", async () => {
  const product = await teamProduct();
  const user = await newUser(product);
  const damages = [
    (log: string) => log.replace(/.*/, "\0".repeat(80)),
    (log: string) => log.replace(/.*\n/, ""),
    (log: string) => log.replace('"owner"', '"ownes"'),
    (log: string) => log.replace(user.id, "nobody"),
  ];
  const ids: string[] = [];
  for (const _ of damages) ids.push((await user.prompt("mine")).sessionId);
  await product.kill();
  for (const [at, id] of ids.entries())
    writeFileSync(product.logPath(id), damages[at](readFileSync(product.logPath(id), "utf8")));
  rmSync(join(product.home, "sessions", ".index.json"), { force: true });
  await product.restart();

  expect((await product.client.call("listSessions", {})).sessions).toEqual([]);
  expect((await user.call("listSessions", {})).sessions.map(({ id }) => id).sort()).toEqual(ids.sort());
  for (const sessionId of ids) {
    await expect(product.client.call("getSession", { id: sessionId })).rejects.toMatchObject({ code: "not_found" });
    expect((await user.prompt("more", { sessionId })).answer).toBe("ok");
  }
  expect((await user.call("ownUse")).user.use.total.runs).toBe(2 * ids.length);
});

test("a user's request that goes again with the server's key names nothing that the provider keeps", async () => {
  const product = await teamProduct({ env: { OPENAI_API_KEY: "sk-of-the-server" } });
  const user = await newUser(product);
  const paths: string[] = [];
  const output = [
    { type: "reasoning", id: "rs_own", encrypted_content: "sealed", summary: [] },
    { type: "message", id: "msg_own", role: "assistant", content: [{ type: "output_text", text: "Mine." }] },
  ];
  product.model.answer = (body) => (reply) => {
    paths.push(reply.response.req.url);
    if (body.messages) return reply.text("Mine.") && reply.finish();
    const whole = { id: `resp_${paths.length}`, object: "response", status: "completed", output };
    reply.response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(whole));
  };
  const again = async (path: string, ...bodies: object[]) => {
    const { name, sessionId } = await user.call("startRecording", { body: { name: `agent${paths.length}` } });
    for (const body of bodies) await user.send("POST", `/record/${name}/openai/${path}`, { model: "m", ...body });
    await user.call("endRecording", { name, body: {} });
    const count = paths.length;
    const { error } = await user.send("POST", "/api/prompt", { sessionId, text: "Repeat that." });
    return paths.length > count ? product.model.lastRequest : error.message;
  };

  const spelledOut = await again("responses", { input: "one" }, { input: "two", previous_response_id: "resp_1" });
  expect(product.model.lastHeaders.authorization).toBe("Bearer sk-of-the-server");
  expect(JSON.stringify(spelledOut)).not.toMatch(/resp_|_own/);
  expect(spelledOut.input.map(({ role }) => role)).toEqual(["user", "assistant", "user", "assistant", "user"]);

  // The stand-in wants them of every tool.
  const parameters = { type: "object", properties: { file_id: { type: "string" } } };
  const asks = { role: "user", content: "hi" };
  for (const [field, body] of Object.entries({
    previous_response_id: { previous_response_id: "resp_theirs" },
    conversation: { conversation: { id: "conv_theirs" } },
    item_reference: { input: [{ id: "msg_theirs" }, asks] },
    file_id: { input: [{ role: "user", content: [{ type: "input_file", file_id: "file-theirs" }] }] },
    vector_store_ids: { tools: [{ type: "file_search", parameters, vector_store_ids: ["vs_theirs"] }] },
    container: { tools: [{ type: "code_interpreter", parameters, container: "cntr_theirs" }] },
  }))
    expect(await again("responses", { input: [asks], ...body })).toContain(`keeps (${field})`);
  const file = { role: "user", content: [{ type: "file", file: { file_id: "file-theirs" } }] };
  expect(await again("chat/completions", { stream: true, messages: [file] })).toContain("keeps (file_id)");

  const tools = [{ type: "function", function: { name: "open", parameters } }];
  expect(await again("threads/theirs/chat/completions", { ...chatSaying("hi"), tools })).toMatchObject({ tools });
  expect(paths.slice(-2)).toEqual(["/v1/threads/theirs/chat/completions", "/v1/chat/completions"]);
});
