import { describeProblems, messageOf } from "@coppice/protocol";
import { type Place, readWholeFile } from "@coppice/workspace";
import * as z from "zod";

const MOST_BYTES = 256 * 1024;
const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

const FrontMatter = z.object(
  {
    name: z
      .string("is missing")
      .trim()
      .max(64)
      .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "must be lower-case letters and digits, with single hyphens between them"),
    description: z.string("is missing, or not a text").trim().min(1, "is empty").max(1024, "is over 1,024 characters"),
  },
  "The front matter must have the fields name and description",
);

/** Reads a `SKILL.md`. What it throws names the field or line at fault. */
export async function readSkillFile(place: Place, folderName: string): Promise<{ description: string; body: string }> {
  const bytes = await readWholeFile(place, MOST_BYTES);
  if (!bytes) throw new Error("It is over 256 KB. Move the details to other files in the skill's folder.");
  const [{ legacyHookDecode }, yaml] = await Promise.all([import("@exodus/bytes/encoding-lite.js"), import("yaml")]);
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
  const [head, fields = ""] = FRONT_MATTER.exec(text) ?? [];
  if (!head) throw new Error("It must begin with a name and a description between two lines of ---.");

  let value: unknown;
  try {
    // The blank line stands for the opening ---, so that an error's line is the file's. No-break spaces come with
    // text that was copied from a web page.
    value = yaml.parse(`\n${fields.replaceAll("\u00a0", " ")}`, { schema: "failsafe", logLevel: "error" });
  } catch (error) {
    const [cause] = messageOf(error).split(":\n");
    throw new Error(`The front matter is not valid YAML: ${cause}. Put a value that holds ": " in quotes.`);
  }
  const { data, error } = FrontMatter.safeParse(value);
  if (error) throw new Error(`${describeProblems(error)}.`);
  if (data.name !== folderName) throw new Error(`name: must be the same as its folder's, "${folderName}".`);
  return { description: data.description.replace(/\s+/g, " "), body: text.slice(head.length).trim() };
}
