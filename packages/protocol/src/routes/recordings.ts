import * as z from "zod";
import { Instructions } from "../messages.ts";
import { baseUrlSchema, ProviderName } from "../providers.ts";
import { RecordingName, RecordingSettings } from "../recordings.ts";
import { EditedCalls } from "../requests.ts";
import { RunSummary } from "../runs.ts";
import { Ok, OWN_RUN, OWN_SESSION, type Route, SHARED_SESSION } from "./route.ts";

export const RecordingChange = z.strictObject(RecordingSettings.partial().shape);
export type RecordingChange = z.infer<typeof RecordingChange>;

export const NewRecording = z.strictObject({
  name: RecordingName.describe("Its session has the key `record:<name>`."),
  sessionId: z.string().optional().describe("Records into this session instead, such as an imported one."),
  workspace: z.string().min(1).optional().describe("The agent's folder, which gets a checkpoint at each request."),
  upstreams: z
    .record(ProviderName, baseUrlSchema("the agent's own settings"))
    .optional()
    .describe("Base URLs, by the provider in the recorder's URL."),
  assumed: z
    .array(z.enum(["openai", "anthropic"]))
    .optional()
    .describe("The upstreams that are only the SDK's default. A request goes there only with a key of that maker's."),
  command: z.array(z.string().max(200_000)).max(1000).optional().describe("What runs the agent, to show for a rerun."),
  ...RecordingSettings.omit({ pause: true }).partial().shape,
});
export type NewRecording = z.infer<typeof NewRecording>;

export const RecordingReport = z.object({
  requests: z.number().describe("All that came under this name since the server started."),
  replayed: z.number().describe("Those that were answered from the record."),
  departures: z.array(z.string()).describe("Why the agent left the record, each time that it did."),
  sessionIds: z.array(z.string()).describe("Where they were recorded."),
});
export type RecordingReport = z.infer<typeof RecordingReport>;

export const ResumeRequest = z
  .strictObject({
    text: z.string().optional().describe("The agent gets a reply with this text instead."),
    calls: EditedCalls.optional().describe("The calls of that reply. Default: none."),
    again: z.literal(true).optional().describe("Asks the model again. The new reply is held too."),
  })
  .refine(({ again, text, calls }) => !again || (text === undefined && !calls), "Give `again` alone")
  .refine(({ text, calls }) => (text === undefined && !calls) || text?.trim() || calls?.length, {
    path: ["text"],
    error: "must not be blank in a reply with no calls",
  });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const RecordingView = z.object({
  ...RecordingSettings.shape,
  ...Instructions.required().shape,
  runs: z
    .array(RunSummary)
    .describe("The latest 200 that no path may show, oldest first: reruns, sub-agents, side and raw requests."),
});
export type RecordingView = z.infer<typeof RecordingView>;

export const recordingRoutes = {
  startRecording: {
    method: "POST",
    path: "/api/recordings",
    access: { session: "body" },
    summary: "Mints a name for `/record/<name>/<provider>`. Its settings hold for the requests under that name alone.",
    body: NewRecording,
    status: 201,
    response: z.object({
      name: z.string().describe("Whoever knows it can record under it."),
      sessionId: z.string().optional().describe("Absent under `auto`."),
      hasCheckpoints: z.boolean().describe("False if the session belongs to another folder."),
    }),
  },
  endRecording: {
    method: "POST",
    path: "/api/recordings/:name/end",
    access: "user",
    summary: "Withdraws a minted name, and ends its runs.",
    body: z.strictObject({ exitCode: z.int().optional().describe("Of the agent. Unless it is 0, open runs fail.") }),
    response: RecordingReport,
  },
  getRecording: {
    method: "GET",
    path: "/api/sessions/:id/recording",
    access: SHARED_SESSION,
    summary: "A recording's settings, and the agent's own system prompt and tools.",
    query: z.object({ at: z.string().optional().describe("The entry whose prompt and tools. Default: the leaf.") }),
    response: RecordingView,
  },
  changeRecording: {
    method: "PUT",
    path: "/api/sessions/:id/recording",
    access: OWN_SESSION,
    summary: "Sets what happens to a recorded agent's later requests. A field that is left out stays as it is.",
    body: RecordingChange,
    response: RecordingSettings,
  },
  resumeRun: {
    method: "POST",
    path: "/api/runs/:id/resume",
    access: OWN_RUN,
    summary: "Lets a held reply go, replaces it, or asks for it again. 409 if none is held.",
    body: ResumeRequest,
    response: Ok,
  },
} as const satisfies Record<string, Route>;
