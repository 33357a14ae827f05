import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Folder, LocalFolder } from "@coppice/machine";
import { CoppiceError, messageOf, type SkillState } from "@coppice/protocol";
import { byName, type Place } from "../files/markdown-folder.ts";
import type { MayExist } from "../files/may-exist.ts";
import { readSkillFile, type SkillFile } from "./skill-file.ts";

/** Case-insensitive, since that is how other tools find it on macOS and Windows. */
export const SKILL_FILE = /^skill\.md$/i;
const WORKSPACE_FOLDERS = ["skills", ".agents/skills", ".claude/skills"];
const MOST_FOLDERS = 500;
const MOST_LEVELS = 4;
const NOT_SEARCHED = /^(\.|node_modules$)/;

export interface Skill extends SkillFile {
  /** Confines reading to the skill's own files. */
  folder: Folder;
  /** From the workspace's root, for a skill that lies in it. */
  pathInWorkspace?: string;
}

interface SkillSources {
  /** Folders of skills for every workspace. */
  userFolders: string[];
  /** The home's own files. */
  hidden: string[];
  workspace?: Folder;
  mayExist: MayExist;
}

interface SkillFolder extends Place {
  fileName: string;
}

async function itemsIn({ path, workspace }: Place): Promise<{ name: string; isFile: boolean }[]> {
  if (workspace) return (await workspace.resolveExactly(path, "read")).list();
  return (await readdir(path, { withFileTypes: true })).map((item) => ({ name: item.name, isFile: item.isFile() }));
}

/** The folders below `top` that hold a skill, nearest first. Collections keep theirs in subfolders. */
async function* skillFolders(
  top: Place,
  onProblem: (path: string, error: string) => void,
): AsyncGenerator<SkillFolder> {
  const queue = [{ ...top, level: 0 }];
  for (const [index, folder] of queue.entries()) {
    if (index > MOST_FOLDERS) return onProblem(top.path, `Only its first ${MOST_FOLDERS} folders are searched.`);
    const items = await itemsIn(folder).catch((error: unknown) => {
      if (folder.level && error instanceof CoppiceError) onProblem(folder.path, error.message);
      return [];
    });
    const [fileName] = items.flatMap(({ name }) => (SKILL_FILE.test(name) ? name : [])).sort();
    if (folder.level && fileName) yield { ...folder, fileName };
    else if (folder.level < MOST_LEVELS) {
      const names = items.filter((item) => !item.isFile && !NOT_SEARCHED.test(item.name)).map(({ name }) => name);
      for (const name of names.sort()) queue.push({ ...top, path: join(folder.path, name), level: folder.level + 1 });
    }
  }
}

async function load({ path, workspace, fileName }: SkillFolder, hidden: string[]): Promise<Skill> {
  const folder = await (workspace?.subfolder(path) ?? LocalFolder.open({ root: path, hidden, isManaged: false }));
  const content = await readSkillFile(await folder.resolve(fileName, "read"), basename(path));
  return { ...content, folder, pathInWorkspace: workspace && path };
}

/** Sorted by name. Of two with one name, the workspace's hides the user's. */
export async function findSkills(where: SkillSources): Promise<{ skills: Skill[]; states: SkillState[] }> {
  const { userFolders, hidden, workspace, mayExist } = where;
  const tops: Place[] = [
    ...WORKSPACE_FOLDERS.filter(mayExist).map((path) => ({ path, workspace })),
    ...userFolders.filter((path) => existsSync(path)).map((path) => ({ path })),
  ];
  const found = new Map<string, { skill: Skill; state: SkillState }>();
  const states: SkillState[] = [];
  const onProblem = (file: string, error: string): void => void states.push({ name: basename(file), file, error });
  for (const top of tops) {
    for await (const folder of skillFolders(top, onProblem)) {
      const file = join(folder.path, folder.fileName);
      try {
        const skill = await load(folder, hidden);
        const { name, description, warnings, isManual } = skill;
        const first = found.get(name);
        if (!first) {
          if (isManual) warnings.push("It sets disable-model-invocation, so the model is not told of it.");
          found.set(name, { skill, state: { name, file, description, warnings } });
        } else if (first.skill.body !== skill.body) first.state.warnings?.push(`It hides ${file}.`);
      } catch (error) {
        states.push({ name: basename(folder.path), file, error: messageOf(error) });
      }
    }
  }
  const skills = [...found.values()].map(({ skill }) => skill).filter(({ isManual }) => !isManual);
  states.push(...[...found.values()].map(({ state }) => state));
  return { skills: skills.sort(byName), states: states.sort(byName) };
}
