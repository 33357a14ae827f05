import type { FolderEntry } from "@coppice/machine";
import { counted } from "@coppice/protocol";
import * as z from "zod";
import { FilePath } from "../arguments.ts";
import { inConventionsOf } from "../files/conventions.ts";
import { diffOf, MAX_FILE_BYTES, tooLargeDiff } from "../files/diff.ts";
import { keepingSecrets, type SecretFinder } from "../files/masks.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

/** The result has no diff if the write would change nothing. */
async function planWrite(
  file: FolderEntry,
  written: string,
  secrets: SecretFinder,
): Promise<{ exists: boolean; bytes: Buffer; diff?: string }> {
  const exists = (await file.stat())?.kind === "file";
  const before = exists ? await file.read(MAX_FILE_BYTES) : undefined;
  const content = await keepingSecrets(before, written, secrets);
  const bytes = before ? inConventionsOf(before, content) : Buffer.from(content);
  if (before?.equals(bytes)) return { exists, bytes };
  const diff = exists && !before ? tooLargeDiff(file.path) : await diffOf(file.path, before, bytes);
  return { exists, bytes, diff };
}

export const writeFile = defineWorkspaceTool({
  name: "write_file",
  description: "Create a file, with any folders it needs, or replace all of one. To change a part, use edit_file.",
  schema: z.strictObject({
    path: FilePath,
    content: z.string().describe("The whole text of the file."),
  }),
  readOnly: false,
  effects: ({ path }) => ({ writes: [path] }),
  preview: async ({ path, content }, { workspace, secrets }) =>
    (await planWrite(await workspace.resolve(path, "write"), content, secrets)).diff,
  async execute({ path, content }, { workspace, secrets, signal }) {
    const file = await workspace.resolve(path, "write");
    const { exists, bytes, diff } = await planWrite(file, content, secrets);
    if (diff === undefined) return `${file.path} is unchanged: it already has this content.`;
    await file.write(bytes, signal);
    const text = `${exists ? "Replaced" : "Created"} ${file.path} (${counted(bytes.length, "byte")}).`;
    return { content: [{ type: "text", text }], details: { diff } };
  },
});
