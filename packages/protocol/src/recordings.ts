import * as z from "zod";

/** Marks a run whose loop was another agent's. */
export const Recorded = z.object({
  role: z
    .enum(["main", "subagent", "side", "raw"])
    .describe(
      "Only `main` moves the leaf. `side` is a request such as for a title, and `raw` one that could not be understood.",
    ),
  toolCallId: z.string().optional().describe("The call that began a sub-agent."),
  client: z.string().optional().describe("Such as `Claude Code`, where it is known."),
  thread: z.string().optional().describe("The client's own id for the conversation."),
  provider: z.string().optional().describe("As the recorder's URL named it."),
  command: z.array(z.string()).optional().describe("What `coppice record` ran, with its secrets masked."),
  resent: z.literal(true).optional().describe("Coppice sent the agent's request, and no agent got the reply."),
});
export type Recorded = z.infer<typeof Recorded>;

export const departureFields = {
  at: z.string().nullable().describe("The last entry that it had in common with the record."),
  reason: z.string(),
};

/** What a rerun of a recorded agent took from the record. */
export const Rerun = z.object({
  replies: z.number().describe("How many replies came from the record."),
  lastId: z.string().optional().describe("The last of them. The others are on the path to it."),
  left: z.object(departureFields).optional().describe("Where and why it left the record."),
});
export type Rerun = z.infer<typeof Rerun>;

export const IgnorePatterns = z
  .array(z.string().min(1).max(1000))
  .max(100)
  .describe("Regular expressions for what may vary.");

/** What happens to a recorded agent's later requests. */
export const RecordingSettings = z.object({
  replayTo: z
    .string()
    .nullable()
    .describe("A conversation that follows the path to this entry gets that path's replies."),
  offline: z.boolean().describe("Nothing goes out. A request that differs from the record gets 409."),
  pause: z
    .union([z.boolean(), z.array(z.string().max(200)).max(1000)], "must be true, false or a list of tools' names")
    .describe("Holds each reply, or each that calls one of these tools."),
  ignore: IgnorePatterns,
});
export type RecordingSettings = z.infer<typeof RecordingSettings>;

export const PLAIN_RECORDING: RecordingSettings = { replayTo: null, offline: false, pause: false, ignore: [] };

export const RECORDING_KEY = "record:";
/** Under this name, each conversation gets a session of its own. */
export const AUTO_RECORDING = "auto";

export const RecordingName = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u, "must be up to 100 letters, digits, dots, dashes and underscores");
