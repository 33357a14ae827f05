import type { importRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import { uploadBody } from "../files/upload-body.ts";
import type { HandlersOf } from "../router.ts";

export function importHandlers({ imports }: Runtime): HandlersOf<typeof importRoutes> {
  return {
    async importSessions({ query: { name }, request }) {
      const size = Number(request.headers["content-length"] ?? 0);
      try {
        return await imports.importFile({ name, size, bytes: uploadBody(request) });
      } finally {
        // After a refusal the rest is dropped as it comes, or a client that is still sending would miss the answer.
        request.resume();
      }
    },
  };
}
