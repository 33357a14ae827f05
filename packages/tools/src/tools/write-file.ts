import { readWholeFile, replaceFile, statOf } from "@coppice/workspace";
import * as z from "zod";
import { FilePath } from "../arguments.ts";
import { diffOf, MAX_FILE_BYTES, tooLargeDiff } from "../files/diff.ts";
import { counted } from "../result-text.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

export const writeFile = defineWorkspaceTool({
  name: "write_file",
  description: "Create a file, with any folders it needs, or replace all of one. To change a part, use edit_file.",
  schema: z.strictObject({
    path: FilePath,
    content: z.string().describe("The whole text of the file."),
  }),
  readOnly: false,
  effects: ({ path }) => ({ writes: [path] }),
  async execute({ path, content }, { workspace, signal }) {
    const place = await workspace.resolve(path, "write");
    const bytes = Buffer.from(content);
    const exists = (await statOf(place, "write"))?.isFile();
    const before = exists ? await readWholeFile(place, MAX_FILE_BYTES) : undefined;
    if (before?.equals(bytes)) return `${place.relative} is unchanged: it already has this content.`;

    const diff = exists && !before ? tooLargeDiff(place.relative) : await diffOf(place.relative, before, bytes);
    await replaceFile(place, bytes, signal);
    const text = `${exists ? "Replaced" : "Created"} ${place.relative} (${counted(bytes.length, "byte")}).`;
    return { content: [{ type: "text", text }], details: { diff } };
  },
});
