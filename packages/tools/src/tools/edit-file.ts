import { readWholeFile, replaceFile } from "@coppice/workspace";
import * as z from "zod";
import { FilePath } from "../arguments.ts";
import { diffOf, MAX_FILE_BYTES } from "../files/diff.ts";
import { replaceOnce } from "../files/replace-once.ts";
import { counted } from "../result-text.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

export const editFile = defineWorkspaceTool({
  name: "edit_file",
  description: "Replace one piece of text in a file, and leave the rest as it is. Read the file first.",
  schema: z.strictObject({
    path: FilePath,
    oldText: z
      .string()
      .min(1, "Must not be empty. To insert, quote the text next to that place; to make a file, use write_file")
      .describe("The text to replace, white space included. It must occur exactly once."),
    newText: z.string().describe("What takes its place. Empty to delete it."),
  }),
  readOnly: false,
  effects: ({ path }) => ({ writes: [path] }),
  async execute({ path, oldText, newText }, { workspace, signal }) {
    const place = await workspace.resolve(path, "write");
    const before = await readWholeFile(place, MAX_FILE_BYTES);
    if (!before) throw new Error(`Cannot edit ${place.relative}: it has over ${counted(MAX_FILE_BYTES, "byte")}.`);
    const { bytes, line } = replaceOnce(before, oldText, newText);
    if (bytes.equals(before)) return `${place.relative} is unchanged: newText is the same as the text it replaces.`;

    const diff = await diffOf(place.relative, before, bytes);
    await replaceFile(place, bytes, signal);
    return { content: [{ type: "text", text: `Edited ${place.relative} at line ${line}.` }], details: { diff } };
  },
});
