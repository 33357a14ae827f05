// What another machine may answer. It is not trusted: no name in here leads out of a workspace, and each size has a limit.
import { FileChange } from "@coppice/protocol";
import * as z from "zod";
import { Hash } from "../checkpoints/objects.ts";
import { MOST_STATE_ENTRIES, StoredObject } from "../checkpoints/transfer.ts";

const PathText = z
  .string()
  .max(8192)
  .regex(/^[^\0]*$/);
const Sentence = z.string().max(10_000);
const many = <Item>(item: z.ZodType<Item>): z.ZodArray<z.ZodType<Item>> => z.array(item).max(MOST_STATE_ENTRIES);

export const Nothing = z.null();
export const AbsolutePath = PathText.startsWith("/");
/** From a workspace's root, which is "." or "". */
export const InnerPath = PathText.refine((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path));
export const Name = PathText.regex(/^(?!\.{1,2}$)[^/]+$/);
export const Notes = z.array(Sentence).max(100);
export const Size = z.int().min(0);
/** What a `Date` can hold. */
const Time = z.number().min(-8.64e15).max(8.64e15);

export const Status = z.object({
  sandbox: z.object({ works: z.boolean(), problem: Sentence.optional(), advice: Sentence.optional() }),
  lacks: z.array(z.enum(["bash", "git", "python3", "rg"])),
});
export const Root = z.object({ root: AbsolutePath });
export const CopyRoot = Root.extend({ original: AbsolutePath.optional() });

export const Stat = z.object({ kind: z.enum(["file", "folder"]), size: Size, mtimeMs: Time }).nullable();
export const Listing = many(z.object({ name: Name, isFile: z.boolean() }));

const ScanEntry = z.object({
  path: InnerPath,
  kind: z.enum(["file", "folder", "link"]),
  mode: z.int(),
  size: Size,
  mtimeMs: Time,
  ctimeMs: Time,
  inode: z.number(),
  target: PathText.optional(),
  ignored: z.literal(true).optional(),
});
export const Scan = z.object({ entries: many(ScanEntry), isComplete: z.boolean() });

/** A state, and those of its objects that the server is likely to lack. */
export const Offer = z.object({ state: Hash, objects: many(StoredObject) });
export type Offer = z.infer<typeof Offer>;

export const Snapshot = z.object({
  offer: Offer.optional(),
  problem: Sentence.optional(),
  uncopied: z.array(z.object({ path: InnerPath, why: Sentence, isGit: z.boolean().optional() })).max(1000),
  reported: many(ScanEntry),
});
export const KeptFile = StoredObject.extend({ mode: z.int().min(0).max(0o7777) }).nullable();
export const Restored = z.object({
  files: many(FileChange.extend({ path: InnerPath })),
  skipped: many(z.object({ path: InnerPath, reason: Sentence })),
});

const Output = z.string().max(1 << 20);
const CommandResult = z.object({
  status: z.enum(["exited", "timed_out", "cancelled", "lost"]),
  exitCode: z.int().optional(),
  output: Output,
  notes: Notes,
  isNetworkExplained: z.boolean().optional(),
});
export const CommandNews = z.union([Output, CommandResult]);

export const BackgroundNews = z.object({ output: Output, result: CommandResult.optional() });
export const BackgroundStart = BackgroundNews.extend({
  id: z.uuid(),
  files: z.object({ log: AbsolutePath, stop: AbsolutePath }),
  notes: Notes,
});

/** A header that is not a string is dropped. Only `set-cookie` is a list, and nothing reads it. */
const Headers = z.record(z.string().max(200), Sentence.optional().catch(undefined));
export const WebNews = z.union([
  z.object({ admit: z.object({ name: z.string().max(100), port: z.int() }) }),
  z.object({ statusCode: z.int(), statusMessage: Sentence.optional(), headers: Headers }),
]);
