import { join } from "node:path";
import { writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { prepare, untilPrinted } from "./support.ts";

const oneLineWith = (pattern: RegExp) => expect.stringMatching(new RegExp(`^coppice: .*${pattern.source}.*\n$`));

test("serve prints its URL and its home, and the demo model works in the folder given", async () => {
  const product = await prepare({ demo: true });
  writeFiles(product.folder, { "notes/todo.txt": "" });
  const server = product.spawn(["serve", "notes"]);
  await untilPrinted(server, "demo");
  expect(server.stdout).toContain(product.home);
  const url = server.stdout.match(/http:\S+/)?.[0];
  const response = await fetch(`${url}/api/prompt`, { method: "POST", body: '{"text":"list files"}' });
  expect(await response.json()).toMatchObject({ answer: expect.stringContaining("todo.txt") });
});

test("the environment wins over the home's .env, and the working directory's is not read", async () => {
  const home = { ".env": "\ufeffMODEL_NAME=from-file\r\nCOPPICE_TOKEN=from-the-home\r\n" };
  const product = await prepare({ home, files: { ".env": "COPPICE_ALLOWED_ORIGINS=nonsense" } });
  await product.serve();
  expect((await product.client.call("health")).model).toBe("scripted");
  await expect(product.client.call("info")).rejects.toMatchObject({ status: 401 });
});

test.each([
  [{ PORT: "eighty" }, /PORT in the environment must be/],
  [{ OPENAI_BASE_URL: "localhost:8080" }, /OPENAI_BASE_URL .* http/],
  [{ OPENAI_BASE_URL: "http://me:hush@localhost/v1" }, /OPENAI_BASE_URL .* OPENAI_API_KEY/],
  [{ OPENAI_BASE_URL: "http://localhost/v1?key=hush" }, /OPENAI_BASE_URL .* OPENAI_API_KEY/],
  [{ OPENAI_API_KEY: "hush hush" }, /OPENAI_API_KEY .* no spaces/],
  [{ COPPICE_WORKSPACE: "missing" }, /missing.* existing folder/],
  [{ COPPICE_HOST: "0.0.0.0" }, /Set COPPICE_TOKEN/],
])("%o stops the server with one line that quotes no secret", async (env, message) => {
  const result = await (await prepare()).run(["serve"], env);
  expect(result).toEqual({ code: 1, stdout: "", stderr: oneLineWith(message) });
  expect(result.stderr).not.toContain("hush");
});

test("a second server is sent to the first, or told that the port is in use", async () => {
  const product = await prepare();
  await product.serve();
  const [sameHome, samePort] = await Promise.all([
    product.run(["serve"]),
    product.run(["serve"], { PORT: new URL(product.url).port, COPPICE_HOME: join(product.scratch, "other") }),
  ]);
  expect(sameHome).toMatchObject({ code: 1, stderr: oneLineWith(new RegExp(`${product.url} already owns`)) });
  expect(samePort).toMatchObject({ code: 1, stderr: oneLineWith(/is in use.*PORT/) });
  expect((await product.run(["run", "still there?"])).code).toBe(0);
});
