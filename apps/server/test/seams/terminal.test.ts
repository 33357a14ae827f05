import { writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { lastSent, ownProduct } from "../support.ts";

test("Markdown commands work in the terminal, and what was recalled shows there and in exports", async () => {
  const product = await ownProduct({
    home: { "commands/review.md": "---\ndescription: Review a file\n---\nReview $1." },
  });
  const { client } = product;
  writeFiles(product.folder, { ".claude/commands/git/push.md": "Push the rollout to $1." });
  const typing = async (args: string[], text: string) => {
    const command = product.spawn(args);
    command.process.stdin.end(text);
    await command.exitCode;
    return command.stdout + command.stderr;
  };

  await typing(["run", "/review a.js"], "piped\nlines");
  expect(lastSent(product)).toEqual(["Review a.js.\n\npiped\nlines"]);
  const [{ id }] = (await client.call("listSessions", {})).sessions;
  await client.call("addMemory", { body: { sessionId: id, text: "The rollout is <b>larkspur</b>" } });

  const printed = await typing(["chat"], "/oops\n/git:push main\n/help\n/etc/hosts is a path\n");
  expect(printed).toContain("no command /oops");
  expect(printed).toContain("Recalled: The rollout is <b>larkspur</b>");
  expect(printed).toMatch(/\/review +Review a file/);
  expect(lastSent(product)).toEqual([
    expect.stringContaining("Push the rollout to main."),
    "ok",
    "/etc/hosts is a path",
  ]);
  const { sessions } = await client.call("listSessions", {});
  expect(sessions).toHaveLength(2);
  for (const format of ["markdown", "html"])
    expect((await product.run(["export", sessions[0].id, "--format", format])).stdout).toMatch(
      /Recalled:\** The rollout is &(lt|#60);b/,
    );
});
