import { textOf } from "@coppice/protocol";
import { calling, pausing } from "@coppice/testing";
import { describe } from "vitest";
import { checksOn, until } from "./checks.ts";

/** What every adapter must do, through the built product and the platform's real SDK. */
export function describePlatform(StandIn) {
  const check = checksOn(StandIn);

  describe("as on every platform", () => {
    check("a chat is one session across a restart, a thread is another, and a repeat starts nothing", {}, async (t) => {
      t.model.script("first answer", "second answer", "thread answer", "fresh answer");
      t.platform.say({ text: "first", number: 1 });
      t.platform.say({ text: "first", number: 1 });
      await t.shows("first answer");
      await t.product.kill("SIGTERM");
      await t.product.serve();
      t.platform.say({ text: "first", number: 1 });
      t.platform.say({ text: "second", number: 2 });
      await t.shows("second answer");
      t.platform.say({ text: "aside", chat: "thread", number: 3 });
      await t.shows("thread answer", "thread");
      t.platform.say({ text: "!new", number: 4 });
      t.platform.say({ text: "fresh", number: 5 });
      await t.shows("fresh answer");
      t.expect(t.prompts()).toEqual([["first"], ["first", "second"], ["aside"], ["fresh"]]);
      t.expect(t.platform.textsIn()).toEqual([
        "first answer",
        "second answer",
        t.expect.stringContaining("new session"),
        "fresh answer",
      ]);
      t.expect(await t.sessions()).toHaveLength(3);
    });

    check("a command or a file that is delivered again after a restart does nothing", {}, async (t) => {
      t.model.script("first answer", "second answer");
      const sayBoth = (content) => {
        t.platform.say({ text: "!new", number: 1 });
        t.platform.say({ text: "first", number: 2, file: { name: "notes.txt", content } });
      };
      sayBoth("as it was");
      await t.shows("first answer");
      await t.product.kill("SIGTERM");
      await t.product.serve();
      sayBoth("put there again");
      t.platform.say({ text: "second", number: 3 });
      await t.shows("second answer");
      const [{ id }, ...others] = await t.sessions();
      t.expect(others).toEqual([]);
      const file = await t.product.client.download("readFile", { id, path: "notes.txt" });
      t.expect(await file.text()).toBe("as it was");
    });

    check("in a thread, what does not name the bot starts no session", {}, async (t) => {
      t.platform.say({ text: "among ourselves", chat: "thread", isAside: true });
      t.platform.say({ text: "a stranger's words", chat: "thread", from: t.platform.stranger });
      t.platform.say({ text: "a < b && c", chat: "thread" });
      await t.shows("ok", "thread");
      t.expect(t.prompts()).toEqual([["a < b && c"]]);
    });

    check("a draft that broke off is taken back, and a message that a user deleted comes again", {}, async (t) => {
      const answer = pausing("The answer", " is here");
      t.model.script(async (reply) => {
        reply.text("A false start");
        await t.shows("A false start");
        reply.response.destroy();
      }, answer.step);
      t.platform.say({ text: "go" });
      await t.shows("The answer");
      t.platform.messages.delete([...t.platform.messages].find(([, { text }]) => text === "The answer")[0]);
      answer.resume();
      await until(() => t.expect(t.platform.textsIn()).toEqual(["The answer is here"]));
    });

    check("a message during a run steers it, and stop stops it", {}, async (t) => {
      const [first, second] = [pausing("Working ", "on it"), pausing("Changing course")];
      t.model.script(first.step, second.step);
      t.platform.say({ text: "go" });
      await t.shows("Working");
      t.platform.say({ text: "the other way" });
      const [{ id }] = await t.sessions();
      const [{ runId }] = (await t.product.client.call("sessionOverview", { id })).activeRuns;
      for await (const event of t.product.client.follow(runId)) if (event.type === "steer") break;
      first.resume();
      await t.shows("Changing course");
      t.platform.say({ text: "/stop" });
      await t.shows("Stopped.");
      t.expect(t.platform.textsIn()).toEqual(["Working on it", "Changing course", "Stopped."]);
      t.expect(t.prompts()).toEqual([["go"], ["go", "the other way"]]);
      t.expect((await t.product.client.call("getRun", { id: runId })).status).toBe("cancelled");
    });

    const asking = { options: () => ({ env: { COPPICE_PERMISSIONS: "ask" } }) };
    check("only a listed sender's button decides, once, and the artifact arrives as a file", asking, async (t) => {
      const { platform, expect } = t;
      const write = (path) => calling({ name: "write_file", args: { path, content: "a,b\n1,2\n" } });
      t.model.script(write("refused.csv"), write("sums.csv"), "Saved.");
      platform.say({ text: "save it" });
      const question = (file) =>
        until(() => {
          const found = [...platform.messages].find(([, { text, buttons }]) => text.includes(file) && buttons.length);
          expect(found).toBeDefined();
          const [id, { buttons }] = found;
          return (label, from) => platform.press(id, buttons.find((button) => button.label === label).data, from);
        });
      const pressFirst = await question("refused.csv");
      expect(await pressFirst("Allow", platform.stranger)).toContain("not on this bot's list");
      expect(await pressFirst("Deny", platform.owner)).toBe("Denied.");
      const pressSecond = await question("sums.csv");
      expect(await pressFirst("Allow", platform.owner)).toContain("no longer waiting");
      expect(await pressSecond("Allow", platform.owner)).toBe("Allowed.");
      await until(() => expect(platform.files).toEqual([{ chat: "direct", name: "sums.csv", content: "a,b\n1,2\n" }]));
      expect([...platform.messages.values()].flatMap(({ buttons }) => buttons)).toEqual([]);
      expect(platform.textsIn()).toContain("⚙ 2 steps, 1 failed");
      const [{ id }] = await t.sessions();
      expect((await t.product.client.call("listFiles", { id })).files.map(({ path }) => path)).toEqual(["sums.csv"]);
    });

    check("a question takes a button or the next message, and a sub-agent asks in the same chat", asking, async (t) => {
      const { platform, expect } = t;
      const ask = (question, options) => calling({ name: "ask_user", args: { question, options } });
      const trees = ["oak", "ash", "elm", "yew", "fir", `*hazel* ${"long ".repeat(30).trim()}`];
      t.model.script(
        ask("Which tree?", trees),
        calling({ name: "delegate", args: { task: "plant it" } }),
        ask("Where?", ["here", "there"]),
        calling({ name: "write_file", args: { path: "tree.txt", content: "hazel" } }),
        "Planted.",
        "All done.",
      );
      const press = async (text, index) => {
        await t.shows(text);
        const [id, { buttons }] = [...platform.messages].find(([, message]) => message.text.includes(text));
        return platform.press(id, buttons.at(index).data, platform.owner);
      };
      platform.say({ text: "go" });
      expect(await press("Question: Which tree?", -1)).toBe("Answered.");
      await t.shows("A sub-agent asks: Where?");
      platform.say({ text: "in the sea", from: platform.stranger });
      platform.say({ text: "by the gate" });
      expect(await press("Allow write_file for a sub-agent?", 0)).toBe("Allowed.");
      await t.shows("All done.");
      await t.shows("✓ by the gate");
      const heard = t.model.requests.map(({ messages }) => messages.at(-1).content);
      expect([heard[1], heard[3]]).toEqual([expect.stringContaining(trees[5]), expect.stringContaining("by the gate")]);
      expect([...platform.messages.values()].flatMap(({ buttons }) => buttons)).toEqual([]);
    });

    check("with no list no one is obeyed, and the log names who wrote", { settings: { allowFrom: [] } }, async (t) => {
      t.platform.say({ text: "let me in" });
      await t.logs(`Ignored the sender "${t.platform.owner}"`);
      t.expect([t.model.requests, t.platform.calls, await t.sessions()]).toEqual([[], [], []]);
    });

    for (const streaming of ["preview", "blocks"]) {
      check(
        `a long answer arrives whole through a rate limit and a failure: ${streaming}`,
        { settings: { streaming } },
        async (t) => {
          const lines = Array.from(
            { length: t.platform.linesInLongAnswer },
            (_, n) => `if (a${n} < b && c) *p = '@x';`,
          );
          const pause = pausing("Here it is:\n\n", `\`\`\`c\n${lines.join("\n")}\n\`\`\`\n\nThat was all`);
          t.model.script(pause.step);
          t.platform.say({ text: "write a lot" });
          await t.shows("Here it is:");
          t.platform.faults.push("rate_limit", "server_error");
          pause.resume();
          await t.shows("That was all");
          const code = [...t.platform.messages.values()].flatMap((message) => message.code);
          t.expect(code.length).toBeGreaterThan(1);
          t.expect(code.flatMap((block) => block.trim().split("\n"))).toEqual(lines);
          t.expect(t.platform.faults).toEqual([]);
        },
      );
    }

    check("the model's text mentions no one and breaks no markup, sent or edited", {}, async (t) => {
      const { mentioning } = t.platform;
      const odd = "<b>one</i> & <a href='x'>two [three](javascript:alert(1)) **four `five";
      const pause = pausing(
        `${mentioning}\n\n`,
        `${odd}\n\n\`\`\`\`md\n\`\`\`\n${mentioning}\n\`\`\`\`\n\n**${mentioning}** end`,
      );
      const mentions = () => [...t.platform.messages.values()].flatMap((message) => message.mentions);
      t.model.script(pause.step);
      t.platform.say({ text: "go" });
      await until(() => t.expect(t.platform.textsIn()).toHaveLength(1));
      t.expect(mentions()).toEqual([]);
      pause.resume();
      await t.shows("end");
      await t.shows("<b>one</i> & <a href='x'>two");
      t.expect(mentions()).toEqual([]);
      t.expect([...t.platform.messages.values()].flatMap(({ code }) => code)).toHaveLength(1);
    });

    check("a file goes into the workspace, also after the connection was lost", {}, async (t) => {
      t.platform.say({ text: "/help" });
      await t.shows("/stop stops");
      t.platform.network.isDown = true;
      t.platform.network.cut();
      await t.logs("No connection");
      t.platform.network.isDown = false;
      t.platform.say({ text: "sum it", file: { name: "sales.csv", content: "a\n1\n" } });
      await until(() => t.expect(t.platform.textsIn()).toContain("ok"));
      const [{ id }] = await t.sessions();
      t.expect(await (await t.product.client.download("readFile", { id, path: "sales.csv" })).text()).toBe("a\n1\n");
      t.expect(String(t.prompts())).toMatch(/sales\.csv.*sum it/s);
      for (const token of Object.values(t.platform.tokens)) t.expect(t.product.server.stderr).not.toContain(token);
    });

    check("a server that is stopped in a run says so in the chat", {}, async (t) => {
      t.model.script(pausing("Half").step);
      t.platform.say({ text: "go" });
      await t.shows("Half");
      t.expect(await t.product.kill("SIGTERM")).toBe(0);
      t.expect(t.platform.textsIn()).toEqual(["Half", t.expect.stringContaining("Write again")]);
    });

    const wrong = ({ tokens }) =>
      Object.fromEntries(Object.entries(tokens).map(([name, token]) => [name, `${token}x`]));
    check(
      "a wrong token is reported without it, and the server goes on",
      { options: (p) => ({ env: wrong(p) }) },
      async (t) => {
        await t.logs("It stays off");
        const { stdout, stderr } = t.product.server;
        t.expect(stderr).toMatch(new RegExp(Object.keys(t.platform.tokens).join("|")));
        for (const token of Object.values(t.platform.tokens)) t.expect(stdout + stderr).not.toContain(token);
        const { messages } = await t.product.client.call("prompt", { body: { text: "still there?" } });
        t.expect(textOf(messages.at(-1))).toBe("ok");
      },
    );
  });
}
