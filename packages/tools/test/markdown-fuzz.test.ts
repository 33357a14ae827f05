import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalFolder } from "@coppice/machine";
import { AgentState, MarkdownCommand, SkillState } from "@coppice/protocol";
import { ACCIDENT, damaged, type Files, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedText, writeFiles } from "@coppice/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { findAgents } from "../src/agents/find-agents.ts";
import { findCommands } from "../src/find-commands.ts";
import { findSkills } from "../src/skills/find-skills.ts";

const FILE = `---
name: &name review
description: >
  Use it: when "asked"
title: *name
tools: [Read, Bash(git diff:*)]
disallowedTools:
  - Write
argument-hint: [file]
metadata: { a: 1 }
---
Review $1.
`;

async function workspaceWith() {
  const root = mkdtempSync(join(tmpdir(), "coppice-markdown-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const workspace = await LocalFolder.open({ root, hidden: [], isManaged: false });
  const mayExist = () => true;
  const find = async (files: Files) => {
    writeFiles(root, files);
    return [
      ...AgentState.array().parse((await findAgents(undefined, workspace, mayExist)).states),
      ...MarkdownCommand.array().parse(await findCommands(undefined, workspace)),
      ...SkillState.array().parse((await findSkills({ userFolders: [], hidden: [], workspace, mayExist })).states),
    ];
  };
  const asAll = (file: Files[string]) =>
    find({ ".claude/agents/a.md": file, ".claude/commands/a.md": file, "skills/a/SKILL.md": file });
  return { find, asAll };
}

test("whatever was done to an agent, a command or a skill, it is listed, with its fault if it has one", {
  timeout: FUZZ_TIMEOUT_MS,
}, async () => {
  const { asAll } = await workspaceWith();
  await fc.assert(
    fc.asyncProperty(damaged(mutatedText(FILE)), async (bytes) => {
      const found = await asAll(bytes);
      expect(found).toHaveLength(3);
      for (const { error = "" } of found) expect(error).not.toMatch(ACCIDENT);
    }),
    fuzzRuns(40),
  );
});

test("what is past a limit is named", async () => {
  const { find, asAll } = await workspaceWith();
  const errorsOf = (found) => found.flatMap(({ error }) => error ?? []);
  const long = `---\n${Array.from({ length: 20_000 }, (_, n) => `k${n}: a\n`).join("")}---\n`;
  expect(errorsOf(await asAll(long))).toEqual(Array(3).fill(expect.stringContaining("over 32 KB")));
  expect(errorsOf(await asAll(FILE.replace("Use it", "Use\u2028it")))).toEqual([]);
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`.claude/commands/c${n}.md`, "Go"]));
  expect(errorsOf(await find(many))).toEqual(["Only the first 200 files of .claude/commands are read."]);
});
