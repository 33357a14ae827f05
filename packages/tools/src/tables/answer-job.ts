import { CoppiceError, messageOf } from "@coppice/protocol";
import type { JobContext } from "./jobs.ts";

const LONGEST_ERROR = 6000;

/** A program's side of `run-job.ts`, which sends one job, and ends the process once it has replied. */
export function answerJob<Job>(run: (job: Job, context: JobContext) => Promise<unknown>): void {
  process.once("message", async ({ job, context }: { job: Job; context: JobContext }) => {
    try {
      process.send?.({ result: await run(job, context) });
    } catch (error) {
      const code = error instanceof CoppiceError ? error.code : "invalid_request";
      process.send?.({ code, message: messageOf(error).slice(0, LONGEST_ERROR) });
    }
  });
}
