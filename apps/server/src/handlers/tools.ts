import type { toolRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function toolHandlers({ views, tools }: Runtime): HandlersOf<typeof toolRoutes> {
  return {
    listTools: ({ query }) => views.tools(query.sessionId),
    runTool({ id, name, body, response }) {
      const left = new AbortController();
      response.once("close", () => left.abort());
      return tools.run({ sessionId: id, name, ...body, signal: left.signal });
    },
    restartMcpServer: ({ name }) => tools.restartServer(name),
  };
}
