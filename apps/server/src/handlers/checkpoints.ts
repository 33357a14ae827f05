import type { checkpointRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function checkpointHandlers({ checkpoints }: Runtime): HandlersOf<typeof checkpointRoutes> {
  return {
    restore: ({ id, body }) => checkpoints.restore(id, body),
    diff: async ({ id, query }) => ({ files: await checkpoints.diff(id, query) }),
    async patch({ id, query, response }) {
      const files = await checkpoints.diff(id, query);
      // Git skips the lines before the first header.
      const notes = files
        .filter((file) => file.isOpaque)
        .map(({ path }) => `# Left out, as binary or too large: ${JSON.stringify(path)}\n`);
      response
        .attachment(`${id}.patch`)
        .type("text/plain")
        .send([...notes, ...files.map((file) => file.patch)].join(""));
    },
    diskUse: () => checkpoints.diskUse(),
    collectGarbage: () => checkpoints.collectGarbage(),
  };
}
