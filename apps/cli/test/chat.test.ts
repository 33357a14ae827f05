import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling, failing, type Product, pausing } from "@coppice/testing";
import { expect, test } from "vitest";
import { inTerminal, prepare } from "./support.ts";

const CTRL_C = "\u0003";
const CTRL_D = "\u0004";
const COLOUR = /\[3\dm|\[[12]m/;

const said = (product: Product) => product.model.lastRequest?.messages.slice(1).map(({ content }) => content);

async function openChat(product: Product, args: string[] = [], env = {}) {
  const terminal = inTerminal(product, ["chat", ...args], env);
  await terminal.sees("> ");
  async function enter(keys: string, ...expected: string[]) {
    terminal.type(`${keys}\r`);
    for (const text of [...expected, "> "]) await terminal.sees(text);
  }
  return { ...terminal, enter };
}

test("it streams, Ctrl-C stops the run and not the chat, and Ctrl-D leaves", async () => {
  const product = await prepare();
  const pause = pausing("So far\u001b]0;title\u0007");
  product.model.script(pause.step, "Second try.", "Pasted.");
  const chat = await openChat(product);
  chat.type("go\r");
  await chat.sees("So far␛]0;title␇");
  chat.type(CTRL_C);
  await pause.closed;
  await chat.sees("The run was cancelled.");
  await chat.sees("> ");
  await chat.enter("/retry", "Second try.");
  await chat.enter(`never mind${CTRL_C}two\rlines`, "Pasted.");
  expect(said(product)).toEqual(["go", "Second try.", "two\nlines"]);
  chat.type(CTRL_D);
  expect(await chat.exitCode).toBe(0);
  expect(chat.screen()).toMatch(COLOUR);

  const id = chat.screen().match(/--session (\S+)/)?.[1] ?? "";
  const again = await openChat(product, ["--session", id], { NO_COLOR: "1" });
  await again.enter("more", "ok");
  expect(said(product)).toEqual(["go", "Second try.", "two\nlines", "Pasted.", "more"]);
  expect(again.screen()).not.toMatch(COLOUR);
});

test("its commands show the tree, branch, change the model and start anew", async () => {
  const product = await prepare({ files: { ".claude/commands/tidy.md": "Tidy up." } });
  product.model.script("A.", "B.", "C.", "D.");
  const chat = await openChat(product, [], { NO_COLOR: "1" });
  await chat.enter("/help", "Ctrl-C  ");
  expect(chat.screen()).toContain("/tidy");
  await chat.enter("/tree", "still empty");
  await chat.enter("one", "A.");
  await chat.enter("two", "B.");
  await chat.enter("/branch 9", "from 1 to 4");
  await chat.enter("/branch 3", "takes the place of: two");
  await chat.enter(" again", "C.");
  expect(said(product)).toEqual(["one", "A.", "two again"]);
  const tree = [
    "● 2 answer: A.",
    "├─○ 3 you: two",
    "│ ○ 4 answer: B.",
    "└─● 5 you: two again",
    "  ● 6 answer: C.  ← now",
  ];
  await chat.enter("/tree", tree.join("\r\n"));
  await chat.enter("/oops", "no command /oops");
  await chat.enter("/help", "/branch <number>", "leave");
  await chat.enter("/model other", "The model is other.");
  await chat.enter("/new", "new session");
  await chat.enter("/etc/hosts?", "D.");
  expect(said(product)).toEqual(["/etc/hosts?"]);
  expect(product.model.lastRequest?.model).toBe("other");
});

test("it asks before a call, and keeps what was typed ahead for the next message", async () => {
  const product = await prepare();
  const writing = (path: string) => calling({ name: "write_file", args: { path, content: "" } });
  const keyboard = new EventEmitter();
  product.model.script(
    async (reply) => {
      reply.text("Thinking.");
      await once(keyboard, "typed");
      writing("a")(reply);
    },
    writing("b"),
    "Done.",
    "Next.",
  );
  const chat = await openChat(product, ["--permissions", "ask"]);
  chat.type("go\r");
  await chat.sees("Thinking.");
  chat.type("yes\r");
  await chat.sees("yes");
  keyboard.emit("typed");
  for (const answer of ["no", "y"]) {
    await chat.sees("Allow it?");
    chat.type(`${answer}\r`);
  }
  await chat.sees("Next.");
  expect([..."ab"].filter((name) => existsSync(join(product.folder, name)))).toEqual(["b"]);
  expect(said(product)?.at(-1)).toBe("yes");
});

test("from a pipe each line is a message, and a failure shows in the exit code", async () => {
  const product = await prepare();
  product.model.script("A.", failing(400, "No."), "C.");
  const command = product.spawn(["chat"]);
  command.process.stdin.end("one\r\n\r\ntwo\r\nthree");
  expect(await command.exitCode).toBe(1);
  expect(command.stdout).toBe("A.\nC.\n");
  expect(command.stderr).not.toContain("\u001b");
});
