import * as z from "zod";
import { Prose, RequestId, TakeOver } from "../requests.ts";
import { RunSummary } from "../runs.ts";
import { SettingsChange } from "../settings.ts";
import { type Route, SHARED_SESSION } from "./route.ts";

export const ForkRequest = z
  .strictObject({
    sessionId: z.string().optional(),
    parentId: z.string().nullable().optional().describe("Default: the leaf."),
    variants: z
      .array(SettingsChange.extend({ text: Prose.optional() }))
      .min(2)
      .max(8),
    check: Prose.max(10_000).optional().describe("A shell command that runs in each copy once its run has ended."),
    takeOver: TakeOver,
    requestId: RequestId.optional(),
  })
  .refine(({ parentId, variants }) => parentId || variants.every(({ text }) => text), {
    path: ["variants"],
    error: "each needs a text, unless parentId names an entry to go on from",
  });
export type ForkRequest = z.infer<typeof ForkRequest>;

/** Runs that were started together, each in its own copy of the files. */
export const ForkGroup = z.object({
  forkId: z.string(),
  parentId: z.string().nullable(),
  check: z.string().optional(),
  runs: z.array(RunSummary),
});
export type ForkGroup = z.infer<typeof ForkGroup>;

export const forkRoutes = {
  startForks: {
    method: "POST",
    path: "/api/forks",
    access: { session: "body" },
    summary: "Starts several runs from one entry, side by side. The leaf and the workspace stay as they are.",
    body: ForkRequest,
    status: 202,
    response: z.object({ forkId: z.string(), sessionId: z.string(), runs: z.array(z.object({ runId: z.string() })) }),
  },
  listForks: {
    method: "GET",
    path: "/api/sessions/:id/forks",
    access: SHARED_SESSION,
    summary: "A session's groups of forks, oldest first.",
    response: z.object({ forks: z.array(ForkGroup) }),
  },
} as const satisfies Record<string, Route>;
