import * as z from "zod";

export const LONGEST_MEMORY = 500;

/** Stands for a memory, or for what `recall` found, in what a link or a bundle shows. */
export const MEMORY_LEFT_OUT = "[Left out: it comes from the owner's memories or other sessions.]";

export const MemoryText = z
  .string()
  .trim()
  .min(1, "must not be blank")
  .max(LONGEST_MEMORY, `must be at most ${LONGEST_MEMORY} characters. Keep one fact in each memory`);

/** A memory as the model was shown it. */
export const Recalled = z.object({ id: z.string(), text: z.string() });
export type Recalled = z.infer<typeof Recalled>;

export const Memory = z.object({
  ...Recalled.shape,
  updatedAt: z.string(),
  from: z
    .object({ sessionId: z.string(), entryId: z.string().optional() })
    .optional()
    .describe("Where the agent remembered it. Absent if the user wrote it."),
  isEdited: z.literal(true).optional().describe("The user has changed its text since."),
});
export type Memory = z.infer<typeof Memory>;

export const MemoryChange = z.object({
  action: z.enum(["remember", "forget"]),
  ...Recalled.shape,
  waits: z.literal(true).optional().describe("It was made in a fork, and counts once that is picked, or in a trial."),
});
export type MemoryChange = z.infer<typeof MemoryChange>;

/** A message of a past session that a search found. */
export const PastMessage = z.object({
  sessionId: z.string(),
  title: z.string(),
  entryId: z.string(),
  role: z.enum(["user", "assistant"]),
  timestamp: z.string(),
  excerpt: z.string(),
});
export type PastMessage = z.infer<typeof PastMessage>;
