import { testConnection } from "@coppice/models/providers";
import type { providerRoutes, serverRoutes, toolRoutes } from "@coppice/protocol";
import { DEFAULT_SYSTEM_PROMPT } from "@coppice/runs";
import type { Config } from "../home/config.ts";
import type { Login } from "../login.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function serverHandlers(
  {
    machine,
    providers,
    models,
    tools,
    views,
    byHand,
  }: Pick<Parts, "machine" | "providers" | "models" | "tools" | "views" | "byHand">,
  config: Config,
  login: Login,
  version: string,
): HandlersOf<typeof serverRoutes & typeof providerRoutes & typeof toolRoutes> {
  return {
    health: async () => ({
      ok: true,
      version,
      model: await models.defaultModel(),
      sandbox: (await machine.sandboxStatus()).works,
    }),
    info: async () => ({
      systemPrompt: DEFAULT_SYSTEM_PROMPT,
      workspace: machine.defaultFolder,
      model: await models.defaultModel(),
      version,
      permissions: config.permissions,
      home: config.home.root,
      needsLogin: config.token !== undefined,
      sandbox: await machine.sandboxStatus(),
    }),
    openapi: async () => (await import("../openapi.ts")).describeApi(version),
    login({ body, request, response }) {
      login.logIn(body.token, request, response);
      return { ok: true };
    },
    async logout({ request, response }) {
      await login.logOut(request, response);
      return { ok: true };
    },
    listProviders: () => providers.list(),
    listModels: ({ name }) => models.list(providers.get(name)),
    testProvider: ({ name, body }) => testConnection(models, providers.draft(name, body)),
    connectProvider: ({ name, body }) => providers.connect(name, body),
    async makeProviderDefault({ name }) {
      await providers.makeDefault(name);
      return { ok: true };
    },
    async removeProvider({ name }) {
      await providers.remove(name);
      return { ok: true };
    },
    listTools: ({ query }) => views.tools(query.sessionId),
    listCommands: async ({ query }) => ({ commands: await views.commands(query.sessionId) }),
    runTool: ({ id, name, body, response }) => byHand.run(id, name, body, whenReaderLeaves(response)),
    restartMcpServer: ({ name }) => tools.restart(name),
  };
}
