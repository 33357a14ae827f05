import * as z from "zod";
import { AllowRule, PermissionMode } from "./permissions.ts";
import { FindingFilter } from "./runs.ts";
import { SettingsChange } from "./settings.ts";

export const MAX_BODY_BYTES = 16 * 2 ** 20;

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

export function isImageType(mimeType: string): boolean {
  return IMAGE_TYPES.some((type) => type === mimeType);
}

export const Prose = z.string().regex(/\S/, "must not be blank");
const Name = z.string().trim().min(1).max(200);
export const RequestId = z
  .string()
  .min(1)
  .max(200)
  .describe("Sending a request with the same id again starts nothing.");

export const PastedImage = z.strictObject({
  type: z.literal("image").optional(),
  mimeType: z.enum(IMAGE_TYPES),
  // Zod's own base64 check overflows the stack on megabytes.
  data: z.string().regex(/^[A-Za-z0-9+/]+={0,2}$/, "must be base64"),
});

const Files = z
  .enum(["keep", "restore"])
  .optional()
  .describe(
    "Whether a run from another entry first brings that entry's files. Default: in a managed workspace yes, in your own folder no.",
  );

export const TakeOver = z
  .boolean()
  .optional()
  .describe(
    "In a recording, go on with Coppice's own agent and tools. Default: send the recorded agent's request, and stop at the reply.",
  );

export const RunRequest = z
  .strictObject({
    text: Prose.optional(),
    images: z.array(PastedImage).max(20).optional(),
    sessionId: z.string().optional().describe('Default: the current session. "new" makes one.'),
    parentId: z.string().nullable().optional().describe("Default: the leaf. `null` starts a new root."),
    files: Files,
    takeOver: TakeOver,
    requestId: RequestId.optional(),
    ...SettingsChange.shape,
  })
  .refine(({ text, images, parentId }) => text !== undefined || images?.length || parentId, {
    path: ["text"],
    error: "required, unless parentId names an entry to go on from",
  });
export type RunRequest = z.infer<typeof RunRequest>;

export const RetryRequest = SettingsChange.extend({
  requestId: RequestId.optional(),
  files: Files,
  takeOver: TakeOver,
});
export type RetryRequest = z.infer<typeof RetryRequest>;

export const CompactRequest = RetryRequest.omit({ takeOver: true }).extend({
  hint: Prose.optional().describe("What the summary should keep."),
});
export type CompactRequest = z.infer<typeof CompactRequest>;

export const SteerRequest = z.strictObject({ text: Prose, requestId: RequestId.optional() });
export type SteerRequest = z.infer<typeof SteerRequest>;

export const EditedCalls = z
  .array(
    z.strictObject({
      id: z.string().optional().describe("Of the call that this was. Absent for a new one."),
      name: Name,
      arguments: z.record(z.string(), z.unknown()),
    }),
  )
  .max(100);
export type EditedCalls = z.infer<typeof EditedCalls>;

export const EditRequest = z.strictObject({
  text: z.string(),
  calls: EditedCalls.optional().describe("For a reply. Default: as they were."),
  isError: z.boolean().optional().describe("For a tool's result. Default: as it was."),
});
export type EditRequest = z.infer<typeof EditRequest>;

export const LabelRequest = z.strictObject({ label: Name.nullable().describe("`null` removes it.") });

export const BranchRequest = z.strictObject({
  leafId: z.string().nullable().describe("`null` is before the first message."),
  sessionId: z.string().optional(),
  summarize: z.boolean().optional().describe("Adds a summary of the branch being left, under the new leaf."),
});
export type BranchRequest = z.infer<typeof BranchRequest>;

export const NewSessionRequest = z.strictObject({
  title: Name.optional(),
  workspace: z.string().min(1).optional().describe("The absolute path of a folder to work in. `~` is the user's home."),
  machine: z
    .string()
    .min(1)
    .optional()
    .describe("Where it works. `local` is the server itself. Default: the server's default."),
  permissions: PermissionMode.optional().describe("Default: the server's."),
  key: Name.optional().describe("Ties the session to something outside. Such a session never becomes the current one."),
});
export type NewSessionRequest = z.infer<typeof NewSessionRequest>;

export const SessionChange = z
  .strictObject({
    title: Name.optional(),
    permissions: PermissionMode.optional(),
    allowRules: z.array(AllowRule).optional().describe("Replaces the rules that were remembered in this session."),
  })
  .refine((change) => Object.keys(change).length, "Give title, permissions or allowRules");
export type SessionChange = z.infer<typeof SessionChange>;

export const SessionListQuery = z.object({
  q: z
    .string()
    .max(500)
    .optional()
    .describe("Words that must all be in the title or the messages, on any branch. Double quotes keep a phrase whole."),
  key: z.string().optional(),
  finding: FindingFilter.optional().describe("A kind that one of its runs has, or `fault` for any fault."),
  limit: z.coerce.number<number>().int().min(1).max(10_000).default(100),
  cursor: z.string().optional(),
});
export type SessionListQuery = z.infer<typeof SessionListQuery>;
