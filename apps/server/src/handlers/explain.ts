import type { explainRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function explainHandlers({ explainer }: Pick<Parts, "explainer">): HandlersOf<typeof explainRoutes> {
  return {
    async explainRun({ id, body, response }) {
      const signal = whenReaderLeaves(response);
      try {
        return await (await explainer()).explain(id, body, signal);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      }
    },
    getExplanation: async ({ id }) => (await explainer()).find(id),
  };
}
