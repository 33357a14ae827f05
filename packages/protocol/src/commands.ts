import * as z from "zod";
import { SkillState } from "./tool-sources.ts";

/** A prompt in a Markdown file, which `/name` stands for. */
export const MarkdownCommand = z.object({
  ...SkillState.shape,
  file: z.string().describe("Relative for a command of the workspace."),
  argumentHint: z.string().optional(),
  body: z.string().describe("With `$ARGUMENTS`, and `$1` to `$9`."),
});
export type MarkdownCommand = z.infer<typeof MarkdownCommand>;

const PLACEHOLDER = /\$(?:ARGUMENTS\b|([1-9])(?![.,]?\d))/g;
const WORD = /"([^"]*)"|“([^”]*)”|\S+/g;

/** The prompt that a command stands for. Nothing that was typed is lost, and a `$5` with no fifth word stays a price. */
export function expandCommand(body: string, typed: string): string {
  const words = [...typed.matchAll(WORD)].map(([word, straight, curly]) => straight ?? curly ?? word);
  const places = [...body.matchAll(PLACEHOLDER)].map(([, digit]) => Number(digit ?? 0));
  const takesAll = places.includes(0);
  const last = Math.max(0, ...places.filter((place) => place <= words.length));
  const prompt = body.replace(PLACEHOLDER, (written, digit?: string) => {
    if (!digit) return typed;
    const place = Number(digit);
    return place === last && !takesAll ? words.slice(place - 1).join(" ") : (words[place - 1] ?? written);
  });
  return takesAll || last || !typed ? prompt : `${prompt}\n\n${typed}`;
}

export type ListCommands = () => Promise<MarkdownCommand[]>;

/** The prompt that `/name arguments` stands for. Undefined for any other text, such as a path. */
export async function expandTyped(text: string, list: ListCommands): Promise<string | undefined> {
  const [, name, typed = ""] = /^\/([^\s/]+)(\s.*)?$/s.exec(text) ?? [];
  const command = name && (await list()).find((each) => each.name === name);
  if (!command) return undefined;
  if (command.error) throw new Error(`The command in ${command.file} cannot be used. ${command.error}`);
  return expandCommand(command.body, typed.trim());
}
