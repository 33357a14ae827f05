import * as z from "zod";

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** A key at the start of a line, with all up to the next one. */
const FIELD = /^([\w-]+)[ \t]*:(.*(?:\n(?![\w-]+[ \t]*:|#).*)*)/gm;

/** Parsing a whole large file as YAML would take seconds. */
const LONGEST_FRONT_MATTER = 32 * 1024;

const Mapping = z.record(z.string(), z.unknown());
const Value = z.union([z.string(), z.array(z.string()).transform((items) => items.join(", "))]);

interface MarkdownFile {
  /** Each on one line, with commas between a list's items. Undefined if the file has no front matter. */
  fields?: Partial<Record<string, string>>;
  body: string;
}

/** Other tools take front matter that is not quite YAML, most often a description with ": " in it. */
async function readFields(frontMatter: string): Promise<Record<string, string>> {
  const yaml = await import("yaml");
  function parse(source: string): z.infer<typeof Mapping> | undefined {
    try {
      return Mapping.safeParse(yaml.parse(source, { schema: "failsafe", logLevel: "error" })).data;
    } catch {
      return undefined;
    }
  }
  const whole = parse(frontMatter);
  const fields = new Map<string, string>();
  for (const [key, value] of Object.entries(whole ?? {})) fields.set(key, Value.safeParse(value).data ?? "");
  for (const [source, key = "", written = ""] of frontMatter.matchAll(FIELD)) {
    // A description that is "[draft] notes" or "Use it: now" is text, whatever YAML makes of it.
    if (!fields.get(key) && whole?.[key] !== "") fields.set(key, Value.safeParse(parse(source)?.[key]).data ?? written);
    // In `argument-hint`, brackets mark an argument, and are not a YAML list.
    if (key.toLowerCase() === "argument-hint" && written.trim().startsWith("[")) fields.set(key, written);
  }
  return Object.fromEntries([...fields].map(([key, text]) => [key, text.replace(/\s+/g, " ").trim()]));
}

/** Reads a skill, an agent or a command. */
export async function parseMarkdownFile(bytes: Uint8Array): Promise<MarkdownFile> {
  const { decodeText } = await import("./decode-text.ts");
  const text = decodeText(bytes);
  // No-break spaces and line separators come with text that was copied from a web page.
  const [head = "", frontMatter = ""] = FRONT_MATTER.exec(text.replace(/[\u00a0\u2028\u2029]/g, " ")) ?? [];
  if (frontMatter.length > LONGEST_FRONT_MATTER)
    throw new Error("Its part between the two lines of --- is over 32 KB.");
  return { fields: head ? await readFields(frontMatter) : undefined, body: text.slice(head.length).trim() };
}
