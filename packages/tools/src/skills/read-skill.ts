import { textOf } from "@coppice/protocol";
import * as z from "zod";
import { optional } from "../arguments.ts";
import { withNotes } from "../result-text.ts";
import { listFiles } from "../tools/list-files.ts";
import { readFile } from "../tools/read-file.ts";
import { defineWorkspaceTool, type WorkspaceTool } from "../workspace-tool.ts";
import { SKILL_FILE, type Skill } from "./find-skills.ts";

export const READ_SKILL = "read_skill";
const MOST_FILES_NAMED = 50;

export function readSkillTool(skills: readonly Skill[]): WorkspaceTool {
  return defineWorkspaceTool({
    name: READ_SKILL,
    description: "Read a skill: instructions for one kind of task. When a skill fits the task, read it first.",
    schema: z.strictObject({
      // The skills are listed in the schema, so they survive a reworded description and disappear when the tool is off.
      name: z
        .enum(skills.map(({ name }) => name))
        .describe(skills.map(({ name, description }) => `${name}: ${description}`).join("\n")),
      path: optional(z.string()).describe("Another of the skill's files, from its folder."),
      offset: optional(z.int().min(1)).describe("The first line of that file to read."),
    }),
    readOnly: true,
    effects: () => ({}),
    async execute({ name, path, offset }, context) {
      const skill = skills.find((candidate) => candidate.name === name);
      if (!skill) throw new Error(`There is no skill named ${name}.`);
      const inFolder = { ...context, workspace: skill.folder };
      if (path) return readFile.bind(inFolder).execute({ path, offset }, context);

      const listing = await listFiles.bind(inFolder).execute({}, context);
      const others = (typeof listing === "string" ? listing : textOf(listing))
        .split("\n")
        .filter((line) => line && !SKILL_FILE.test(line));
      const place = skill.pathInWorkspace
        ? `They are in ${skill.pathInWorkspace}/.`
        : "They are outside the workspace.";
      const note = `Its other files, to read with "path": ${others.slice(0, MOST_FILES_NAMED).join(", ")}. ${place}`;
      return withNotes(skill.body || "[The skill has no instructions.]", others.length ? [note] : []);
    },
  });
}
