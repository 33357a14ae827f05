import * as z from "zod";

export const FileChange = z.object({ path: z.string(), status: z.enum(["added", "modified", "deleted"]) });
export type FileChange = z.infer<typeof FileChange>;

export const FileDiff = FileChange.extend({
  patch: z.string().describe("For `git apply`."),
  isOpaque: z.boolean().optional().describe("Binary or too large to compare, so `patch` is empty."),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const DiskUse = z.object({ bytes: z.number(), objects: z.number() });
export type DiskUse = z.infer<typeof DiskUse>;

export const RestoreRequest = z
  .strictObject({
    entryId: z.string().nullable().optional().describe("`null` is before the first message."),
    undo: z.string().optional().describe("In place of `entryId`: the `restoreId` of the restore to take back."),
    paths: z.array(z.string().min(1)).max(10_000).optional().describe("Only these files and folders."),
    dryRun: z.boolean().optional(),
  })
  .refine(({ entryId, undo }) => (entryId === undefined) !== (undo === undefined), {
    path: ["entryId"],
    error: "give either entryId or undo",
  });
export type RestoreRequest = z.infer<typeof RestoreRequest>;

export const RestoreResponse = z.object({
  files: z
    .array(FileChange.extend({ changedBy: z.enum(["agent", "user"]).describe("Who made the version that goes.") }))
    .describe("What it did, or would do, to each file."),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })).describe("What differs, and stays as it is."),
  leftOut: z
    .array(z.object({ path: z.string(), cause: z.string() }))
    .describe("The first of what the state never held, such as ignored folders. Only with `dryRun`."),
  restoreId: z.string().optional().describe("Send it as `undo` to take this restore back."),
});
export type RestoreResponse = z.infer<typeof RestoreResponse>;

/** How the files on disk relate to the tree, as far as is known without looking at them. */
export const FilesStatus = z.object({
  standsAt: z
    .string()
    .nullable()
    .optional()
    .describe("The entry whose files are on disk. Absent after a restore that was cut short."),
  matchLeaf: z.boolean().describe("Bringing the leaf's files would change nothing that Coppice knows of."),
  problem: z.string().optional().describe("Why the latest checkpoint could not be taken."),
  lastRestore: z
    .object({
      id: z.string(),
      timestamp: z.string(),
      changed: z.number().optional().describe("Absent if it was cut short."),
      replacedByUpload: z.string().optional().describe("It was an upload, which replaced the file at this path."),
    })
    .optional()
    .describe("The latest that changed files."),
});
export type FilesStatus = z.infer<typeof FilesStatus>;
