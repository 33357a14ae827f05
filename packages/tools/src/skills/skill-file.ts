import type { FolderEntry } from "@coppice/machine";
import { parseMarkdownFile } from "../files/front-matter.ts";

const MOST_BYTES = 256 * 1024;
const STANDARD_NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const STANDARD_DESCRIPTION = 1024;
/** Names and descriptions go into every request. */
const LONGEST_NAME = 200;
const LONGEST_DESCRIPTION = 4000;

export interface SkillFile {
  name: string;
  description: string;
  body: string;
  /** Its author wants it used only when a person asks for it by a command. */
  isManual: boolean;
  /** Where it departs from the standard. */
  warnings: string[];
}

function departures(name: string, description: string, folderName: string): string[] {
  const warnings: string[] = [];
  if (!name) warnings.push("It has no name, so it goes by its folder's.");
  else if (name !== folderName) warnings.push(`Its name is not its folder's, "${folderName}".`);
  else if (!STANDARD_NAME.test(name))
    warnings.push("Its name should be up to 64 lower-case letters, digits and hyphens.");
  if (description.length > LONGEST_DESCRIPTION) warnings.push("Its description is cut to 4,000 characters.");
  else if (description.length > STANDARD_DESCRIPTION) warnings.push("Its description is over 1,024 characters.");
  return warnings;
}

/** Reads a `SKILL.md`, and throws only if no model could use it. */
export async function readSkillFile(file: FolderEntry, folderName: string): Promise<SkillFile> {
  const bytes = await file.read(MOST_BYTES);
  if (!bytes) throw new Error("It is over 256 KB. Move the details to other files in the skill's folder.");
  const { fields, body } = await parseMarkdownFile(bytes);
  if (!fields) throw new Error("It must begin with a name and a description between two lines of ---.");
  const { name = "", description } = fields;
  if (!description) throw new Error("description: is missing or empty. It tells the model when to use the skill.");
  return {
    name: (name || folderName).slice(0, LONGEST_NAME),
    description: description.slice(0, LONGEST_DESCRIPTION),
    body,
    isManual: /^true$/i.test(fields["disable-model-invocation"] ?? ""),
    warnings: departures(name, description, folderName),
  };
}
