import * as z from "zod";
import { RequestPurpose } from "./events.ts";

/** A request exactly as it went to the provider, but for its credentials. */
export const SentRequest = z.object({
  requestId: z.string().describe("That of its `model_request` event. One that had to be sent again appears twice."),
  purpose: RequestPurpose,
  timestamp: z.string(),
  protocol: z.string(),
  url: z.string().optional().describe("Absent for the demo model."),
  body: z.record(z.string(), z.unknown()),
});
export type SentRequest = z.infer<typeof SentRequest>;
