import type { forkRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function forkHandlers({ forks }: Runtime): HandlersOf<typeof forkRoutes> {
  return {
    startForks: ({ body }) => forks.start(body),
    listForks: async ({ id }) => ({ forks: await forks.list(id) }),
  };
}
