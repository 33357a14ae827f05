import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { inTerminal, prepare } from "./support.ts";

const asking = (question, options?) => calling({ name: "ask_user", args: { question, options } });
const listing = (...states) =>
  calling({
    name: "update_todos",
    args: { todos: states.map((status, index) => ({ text: `step ${index}`, status })) },
  });
const heard = (product) => product.model.requests.map(({ messages }) => messages.at(-1).content);

test.each(["run", "chat"])(
  "%s takes a number or free text, for a sub-agent too, and shows the list",
  async (command) => {
    const product = await prepare();
    product.model.script(
      listing("active", "pending"),
      asking("Which\u001b[2J tree?", ["oak", "ash"]),
      calling({ name: "delegate", args: { task: "plant it" } }),
      asking("How many?", ["2", "1"]),
      asking("Where?"),
      calling({ name: "write_file", args: { path: "tree", content: "ash" } }),
      "Planted.",
      listing("done", "active"),
      "All done.",
    );
    const terminal = inTerminal(product, [command, "--permissions", "ask", ...(command === "run" ? ["go"] : [])]);
    const steps = [
      ...(command === "chat" ? [["> ", "go"]] : []),
      ["your own answer: ", "2"],
      ["your own answer: ", "2"],
      ["Your answer: ", ""],
      ["Your answer: ", "by the gate"],
      ["Allow it?", "y"],
    ];
    for (const [prompt, line] of steps) {
      await terminal.sees(prompt);
      terminal.type(`${line}\r`);
    }
    await terminal.sees("All done.");
    expect([2, 4, 5].map((index) => heard(product)[index])).toEqual(["ash", "2", "by the gate"]);
    expect(existsSync(join(product.folder, "tree"))).toBe(true);
    const lines = ["  [ ] step 1", "│ Which␛[2J tree?", "│ 2. ash", "A sub-agent asks", "write_file, for a sub-agent"];
    for (const line of [...lines, "works in session", "↲ Planted.", "To do: 1 of 2 done · [>] step 1"])
      expect(terminal.screen()).toContain(line);
    expect(terminal.screen()).not.toContain("Answered elsewhere");
  },
);

test("with no terminal, a question gets no answer and a sub-agent's call is denied", async () => {
  const product = await prepare();
  const writing = calling({ name: "write_file", args: { path: "tree", content: "" } });
  product.model.script(
    asking("Which?"),
    calling({ name: "delegate", args: { task: "plant" } }),
    writing,
    "No.",
    "Done.",
  );
  const { stdout, stderr } = await product.run(["run", "--permissions", "ask", "go"]);
  expect([stdout, heard(product)[1]]).toEqual(["Done.\n", expect.stringContaining("No answer will come")]);
  expect(stderr).toMatch(/│ Which\?\n.*no terminal.*write_file was denied/s);
});
