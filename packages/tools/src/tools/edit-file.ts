import type { FolderEntry } from "@coppice/machine";
import { counted } from "@coppice/protocol";
import * as z from "zod";
import { FilePath } from "../arguments.ts";
import { diffOf, MAX_FILE_BYTES } from "../files/diff.ts";
import { unmaskEdit } from "../files/masks.ts";
import { replaceOnce } from "../files/replace-once.ts";
import { defineWorkspaceTool, type ToolEnvironment } from "../workspace-tool.ts";

const schema = z.strictObject({
  path: FilePath,
  oldText: z
    .string()
    .min(1, "Must not be empty. To insert, quote the text next to that place; to make a file, use write_file")
    .describe("The text to replace, white space included. It must occur exactly once."),
  newText: z.string().describe("What takes its place. Empty to delete it."),
});

/** The result has no diff if the edit would change nothing. */
async function planEdit(
  { path, ...edit }: z.infer<typeof schema>,
  { workspace, secrets }: ToolEnvironment,
): Promise<{ file: FolderEntry; bytes: Buffer; line: number; diff?: string }> {
  const file = await workspace.resolve(path, "write");
  const before = await file.read(MAX_FILE_BYTES);
  if (!before) throw new Error(`Cannot edit ${file.path}: it has over ${counted(MAX_FILE_BYTES, "byte")}.`);
  const { oldText, newText } = await unmaskEdit(before, edit, secrets);
  const { bytes, line } = replaceOnce(before, oldText, newText);
  return { file, bytes, line, diff: bytes.equals(before) ? undefined : await diffOf(file.path, before, bytes) };
}

export const editFile = defineWorkspaceTool({
  name: "edit_file",
  description: "Replace one piece of text in a file, and leave the rest as it is. Read the file first.",
  schema,
  readOnly: false,
  effects: ({ path }) => ({ writes: [path] }),
  preview: async (args, environment) => (await planEdit(args, environment)).diff,
  async execute(args, context) {
    const { file, bytes, line, diff } = await planEdit(args, context);
    if (diff === undefined) return `${file.path} is unchanged: newText is the same as the text it replaces.`;
    await file.write(bytes, context.signal);
    return { content: [{ type: "text", text: `Edited ${file.path} at line ${line}.` }], details: { diff } };
  },
});
