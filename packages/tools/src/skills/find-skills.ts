import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, type SkillState } from "@coppice/protocol";
import { Workspace } from "@coppice/workspace";
import { readSkillFile } from "./skill-file.ts";

export const SKILL_FILE = "SKILL.md";
const WORKSPACE_FOLDERS = ["skills", ".agents/skills", ".claude/skills"];
const MOST_IN_A_FOLDER = 200;

export interface Skill {
  name: string;
  description: string;
  body: string;
  /** Confines reading to the skill's own files. */
  folder: Workspace;
  /** From the workspace's root, for a skill that lies in it. */
  pathInWorkspace?: string;
}

interface Where {
  homeSkills: string;
  /** The home's own files. */
  hidden: string[];
  workspace?: Workspace;
}

interface Shelf {
  path: string;
  workspace?: Workspace;
}

async function locate({ workspace }: Shelf, path: string): Promise<string> {
  return workspace ? (await workspace.resolve(path, "read")).absolute : path;
}

/** Undefined for a folder that holds no skill. */
async function load(shelf: Shelf, name: string, hidden: string[]): Promise<Skill | undefined> {
  const path = join(shelf.path, name);
  const root = await locate(shelf, path);
  if (!(await lstat(join(root, SKILL_FILE)).catch(() => undefined))) return undefined;
  // As a managed folder it may lie among the home's files, where its workspace has already allowed that.
  const folder = await Workspace.open({ root, hidden, isManaged: Boolean(shelf.workspace) });
  const content = await readSkillFile(await folder.resolve(SKILL_FILE, "read"), name);
  return { name, ...content, folder, pathInWorkspace: shelf.workspace && path };
}

/** Sorted by name. Of two with one name, the workspace's hides the home's. */
export async function findSkills(where: Where): Promise<{ skills: Skill[]; states: SkillState[] }> {
  const { homeSkills, hidden, workspace } = where;
  const shelves = [...(workspace ? WORKSPACE_FOLDERS.map((path) => ({ path, workspace })) : []), { path: homeSkills }];
  const skills: Skill[] = [];
  const states: SkillState[] = [];
  for (const shelf of shelves) {
    const names = await locate(shelf, shelf.path)
      .then((folder) => readdir(folder))
      .catch(() => []);
    for (const name of names.sort().slice(0, MOST_IN_A_FOLDER)) {
      if (skills.some((skill) => skill.name === name)) continue;
      const file = join(shelf.path, name, SKILL_FILE);
      try {
        const skill = await load(shelf, name, hidden);
        if (!skill) continue;
        skills.push(skill);
        states.push({ name, file, description: skill.description });
      } catch (error) {
        states.push({ name, file, error: messageOf(error) });
      }
    }
    if (names.length > MOST_IN_A_FOLDER)
      states.push({
        name: shelf.path,
        file: shelf.path,
        error: `Only its first ${MOST_IN_A_FOLDER} entries are read.`,
      });
  }
  const byName = (first: { name: string }, second: { name: string }): number => (first.name < second.name ? -1 : 1);
  return { skills: skills.sort(byName), states: states.sort(byName) };
}
