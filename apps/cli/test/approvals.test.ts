import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, type Product } from "@coppice/testing";
import { expect, test } from "vitest";
import { inTerminal, prepare } from "./support.ts";

const writing = (path: string, content = "text") => calling({ name: "write_file", args: { path, content } });

const runInTerminal = (product: Product) => inTerminal(product, ["run", "--permissions", "ask", "go"]);

test("in a terminal it asks, and takes no with a reason, y and always, but nothing typed ahead", async () => {
  const product = await prepare();
  product.model.script(writing("a", "x\u001b[2J\u202ey"), writing("b"), writing("c"), writing("d"), "Done.");
  const terminal = runInTerminal(product);
  terminal.type("y\r");
  for (const answer of ["yes but", "no, not that file", "y", "always"]) {
    await terminal.sees("Allow it?");
    terminal.type(`${answer}\r`);
  }
  expect(await terminal.exitCode).toBe(0);
  expect(terminal.screen()).toContain("│ +x⟨U+001B⟩[2J⟨U+202E⟩y");
  expect(terminal.screen()).not.toContain("\u001b[2J");
  expect([..."abcd"].filter((name) => existsSync(join(product.folder, name)))).toEqual(["b", "c", "d"]);
  expect(JSON.stringify(product.model.lastRequest)).toContain("Their reason: not that file");
});

test("questions that are open together come one after another", async () => {
  const product = await prepare();
  product.model.script(
    calling(...["a", "b"].map((name) => ({ name: "fetch_url", args: { url: `http://${name}.test` } }))),
  );
  const terminal = runInTerminal(product);
  for (const name of ["a", "b"]) {
    await terminal.sees(`every page of ${name}.test`);
    await terminal.sees("Allow it?");
    terminal.type(`no, not ${name}\r`);
  }
  expect(await terminal.exitCode).toBe(0);
  expect(JSON.stringify(product.model.lastRequest)).toMatch(/reason: not a.*reason: not b/);
});

test("it moves on when a page answers first, and Ctrl-C at a question stops the run", async () => {
  const product = await prepare();
  await product.serve();
  product.model.script(calling({ id: "first", name: "write_file", args: { path: "a", content: "" } }), writing("b"));
  const terminal = runInTerminal(product);
  await terminal.sees("Allow it?");
  const id = terminal.screen().match(/session (\S+)/)?.[1] ?? "";
  const [run] = (await product.client.call("sessionOverview", { id })).activeRuns;
  await product.client.call("answerApproval", {
    id: run?.runId ?? "",
    toolCallId: "first",
    body: { decision: "allow" },
  });
  await terminal.sees("Allow it?");
  expect(terminal.screen()).toContain("Answered elsewhere.");
  terminal.type("\u0003");
  expect(await terminal.exitCode).toBe(130);
  expect([..."ab"].filter((name) => existsSync(join(product.folder, name)))).toEqual(["a"]);
});

test("with no terminal it denies, and says how to allow it", async () => {
  const product = await prepare();
  product.model.script(writing("a"), "Denied.", writing("a"), "Written.");
  const { stderr } = await product.run(["run", "--permissions", "ask", "go"]);
  expect(stderr).toContain("--permissions auto");
  expect(existsSync(join(product.folder, "a"))).toBe(false);

  await product.run(["run", "--permissions", "auto", "--session", stderr.match(/session (\S+)/)?.[1] ?? "", "again"]);
  expect(existsSync(join(product.folder, "a"))).toBe(true);
});

test("a command that Auto denies the network runs by either way that is advised", async () => {
  const product = await prepare();
  const made = join(product.folder, "made");
  async function runIn(mode: string) {
    rmSync(made, { force: true });
    product.model.script(calling({ name: "bash", args: { command: 'touch "made"', network: true } }), "Done.");
    const { stderr } = await product.run(["run", "--permissions", mode, "--json", "go"]);
    return { stderr, hasRun: existsSync(made) };
  }
  const { stderr, hasRun } = await runIn("auto");
  expect(hasRun).toBe(false);
  expect((await runIn("ask")).stderr).toBe(stderr);
  expect((await runIn(stderr.match(/--permissions (\w+)/)?.[1] ?? "")).hasRun).toBe(true);
  writeFileSync(join(product.home, "coppice.json"), `{"allow": [${stderr.match(/\{.*\}/)?.[0]}]}`);
  expect((await runIn("auto")).hasRun).toBe(true);
});
