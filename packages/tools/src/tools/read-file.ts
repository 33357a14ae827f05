import type { ToolOutput } from "@coppice/agent";
import type { OpenFile } from "@coppice/machine";
import { counted } from "@coppice/protocol";
import * as z from "zod";
import { FilePath, optional } from "../arguments.ts";
import { isBinary, readLines } from "../files/lines.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

const DEFAULT_LINES = 2000;
const SIGNATURE_BYTES = 12;
/** As base64 this is 5 MB, the lowest limit among the common providers. */
const MAX_IMAGE_BYTES = 3_750_000;

const IMAGE_SIGNATURES = Object.entries({
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
});

export const readFile = defineWorkspaceTool({
  name: "read_file",
  description:
    "Read a text file, or look at a PNG, JPEG, GIF or WebP image. A long file comes in parts, with a last line in [brackets] on how to go on.",
  schema: z.strictObject({
    path: FilePath,
    offset: optional(z.int().min(1)).describe("The first line to read, counted from 1."),
    limit: optional(z.int().min(1)).describe(`The most lines to read. Default: ${DEFAULT_LINES}.`),
  }),
  readOnly: true,
  effects: ({ path }) => ({ reads: [path] }),
  async execute({ path, offset = 1, limit = DEFAULT_LINES }, { workspace, signal }): Promise<ToolOutput> {
    const entry = await workspace.resolve(path, "read");
    const file = await entry.open();
    try {
      const head = (await file.read(0, SIGNATURE_BYTES)).toString("hex");
      const [mimeType] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(head)) ?? [];
      if (mimeType) return await readImage(file, entry.path, mimeType);
      if (!(await isBinary(file))) return await readLines(file, offset, limit, signal);
      throw new Error(
        `${entry.path} is a binary file of ${counted(file.size, "byte")}. If it is text, save it as UTF-8.`,
      );
    } finally {
      await file.close();
    }
  },
});

async function readImage(file: OpenFile, path: string, mimeType: string): Promise<ToolOutput> {
  const [size, most] = [file.size, MAX_IMAGE_BYTES].map((bytes) => counted(bytes, "byte"));
  if (file.size > MAX_IMAGE_BYTES)
    throw new Error(`${path} is an image of ${size}, over the limit of ${most}. Use a smaller copy.`);
  const image = { type: "image", mimeType, data: (await file.read(0, file.size)).toString("base64") } as const;
  return { content: [{ type: "text", text: `${path} (${mimeType}, ${size})` }, image] };
}
