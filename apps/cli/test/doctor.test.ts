import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Product, type ProductOptions, TEST_KEY } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";

async function prepare(options?: ProductOptions) {
  const product = await Product.prepare(options);
  onTestFinished(() => product.dispose());
  return product;
}

test("doctor tells a working model server from a wrong key, a wrong model and none, and never prints the key", async () => {
  const server = createServer(({ headers }, response) => {
    if (headers.authorization !== `Bearer ${TEST_KEY}`) response.writeHead(401).end(headers.authorization);
    else response.end(JSON.stringify({ data: [{ id: "scripted" }, { id: TEST_KEY }] }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const product = await prepare({
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
  });

  const good = await product.run(["doctor"]);
  expect(good.code).toBe(0);
  for (const name of ["Node", "home", "settings", "model server", "ripgrep"])
    expect(good.stdout).toMatch(new RegExp(`^ok +${name}`, "m"));
  const wrongKey = await product.run(["doctor"], { OPENAI_API_KEY: "sk-wrong" });
  expect(wrongKey).toMatchObject({ code: 1, stdout: expect.stringContaining("Set OPENAI_API_KEY") });
  expect(wrongKey.stdout).not.toContain("sk-wrong");
  expect((await product.run(["doctor"], { MODEL_NAME: "other" })).stdout).toContain("lists: scripted, [redacted]");
  server.close();
  expect((await product.run(["doctor"])).stdout).toMatch(/^failed +model server.*could not be reached/m);
});

test("doctor names the file and field of a bad setting, and checks the rest", async () => {
  const product = await prepare({ demo: true, home: { "coppice.json": '{"sandbox": {"mounts": ["data"]}}' } });
  const { code, stdout } = await product.run(["doctor"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^failed +settings.*coppice\.json.*sandbox\.mounts.*absolute path/m);
  expect(stdout).toMatch(/^ok +ripgrep/m);
});

test.runIf(process.platform === "linux")("doctor says how to get a sandbox", async () => {
  const bwrap = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1";
  const product = await prepare({ demo: true, files: { bwrap } });
  chmodSync(join(product.folder, "bwrap"), 0o755);
  const forbidden = await product.run(["doctor"], { PATH: product.folder });
  expect(forbidden).toMatchObject({ code: 0, stdout: expect.stringMatching(/uid map.*asks first.*\n.*AppArmor/) });
  expect((await product.run(["doctor"], { PATH: product.home })).stdout).toContain("apt-get install bubblewrap");
});
