import { type Finding, findingsOf, messagesOf, type SentRequest, textOf } from "@coppice/protocol";
import type { Services } from "../services.ts";
import { readOutline } from "./journal.ts";

/** Shows why a run did what it did. */
export class Inspector {
  constructor(private readonly services: Services) {}

  findings(runId: string): Promise<Finding[]> {
    return this.services.cache.useRun(runId, async (session, run) => {
      const outline = await readOutline(this.services, session.id, run);
      const results = messagesOf(run.entries).filter((message) => message.role === "toolResult");
      const textById = new Map(results.map((result) => [result.toolCallId, textOf(result)]));
      return findingsOf(outline, (toolCallId) => textById.get(toolCallId));
    });
  }

  requests(runId: string, requestId?: string): Promise<SentRequest[]> {
    const { cache, store } = this.services;
    return cache.useRun(runId, (session) => store.readRequests(session.id, runId, requestId));
  }
}
