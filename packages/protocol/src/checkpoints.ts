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
    paths: z.array(z.string().min(1)).max(200_000).optional().describe("Only these files and folders."),
    dryRun: z.boolean().optional(),
    patches: z.boolean().optional().describe("With `dryRun`, gives each file's patch too."),
    expect: z
      .array(z.string())
      .optional()
      .describe(
        "The `version` of each file in a preview. If it would now do anything else, it fails with `files_changed`.",
      ),
  })
  .refine(({ entryId, undo }) => (entryId === undefined) !== (undo === undefined), {
    path: ["entryId"],
    error: "give either entryId or undo",
  });
export type RestoreRequest = z.infer<typeof RestoreRequest>;

export const RestoredFile = FileChange.extend({
  changedBy: z.enum(["agent", "user"]).describe("Whose work the difference is. It is the user's if any part of it is."),
  direction: z
    .enum(["back", "forward"])
    .describe("`forward`: the version that comes was made from the one on disk, so nothing is taken away."),
  isByHandOnly: z.boolean().describe("Nothing but changes by hand sets the version on disk apart."),
  isIgnored: z.boolean().optional(),
  version: z.string().describe("Names this very change, for `expect`."),
  patch: z.string().optional().describe("From the version on disk to the one that comes. Only with `patches`."),
  isOpaque: FileDiff.shape.isOpaque,
});
export type RestoredFile = z.infer<typeof RestoredFile>;

export const RestoreResponse = z.object({
  files: z.array(RestoredFile).describe("What it did, or would do, to each file."),
  kept: z
    .array(z.object({ path: z.string(), sessionId: z.string() }))
    .describe("Files in which another session's work stays."),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })).describe("What differs, and stays as it is."),
  leftOut: z
    .array(z.object({ path: z.string(), cause: z.string() }))
    .describe("The first of what the state never held, such as dependency folders. Only with `dryRun`."),
  restoreId: z.string().optional().describe("Send it as `undo` to take this restore back."),
});
export type RestoreResponse = z.infer<typeof RestoreResponse>;

const PastRestore = z.object({
  id: z.string().describe("Send it as `undo`."),
  timestamp: z.string(),
  changed: z.number().optional().describe("Absent if it was cut short."),
  replacedByUpload: z.string().optional().describe("It was an upload, which replaced the file at this path."),
  byTool: z.string().optional().describe("It was this tool, run by hand."),
});
export type PastRestore = z.infer<typeof PastRestore>;

/** What the log says of the files. `DiskStatus` says what is on disk. */
export const FilesStatus = z.object({
  standsAt: z
    .string()
    .nullable()
    .optional()
    .describe("The entry that a run last wrote, or that was last restored in full. Absent if that was cut short."),
  problem: z.string().optional().describe("Why the latest checkpoint could not be taken."),
  lastRestore: PastRestore.optional().describe("The latest that changed files."),
});
export type FilesStatus = z.infer<typeof FilesStatus>;

const Differences = z.object({
  count: z.number().describe("How many files a restore would change."),
  byHand: z.number().describe("Those of them that were only changed by hand since."),
  paths: z.array(z.string()).describe("The first of them."),
});

/** Read from the files themselves. Newer uploads and other sessions' work do not count as differences. */
export const DiskStatus = z.object({
  leafId: z.string().nullable(),
  nearest: Differences.extend({ entryId: z.string().nullable() })
    .optional()
    .describe("The entry whose files are on disk, or come nearest. Absent if none has a checkpoint."),
  leaf: Differences.optional().describe("How the disk differs from the leaf's files, if it has any."),
  matchLeaf: z.boolean().describe("The disk has the leaf's files, but for later changes by hand."),
  problem: z.string().optional().describe("Why the disk cannot be compared."),
  later: z
    .array(z.object({ entryId: z.string(), count: z.number() }))
    .describe("The latest entries whose later state differs from their own, and in how many files."),
  restores: z.array(PastRestore).describe("The latest that changed files, newest first. Each can be undone."),
});
export type DiskStatus = z.infer<typeof DiskStatus>;
