import { testConnection } from "@coppice/models/providers";
import type { providerRoutes, serverRoutes, toolRoutes } from "@coppice/protocol";
import { DEFAULT_SYSTEM_PROMPT } from "@coppice/runs";
import { refuseAdministratorsFields } from "../guard.ts";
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
    users,
    refuseIfNotReady,
  }: Pick<Parts, "refuseIfNotReady" | "machine" | "providers" | "models" | "tools" | "views" | "byHand" | "users">,
  config: Config,
  login: Login,
  version: string,
): HandlersOf<typeof serverRoutes & typeof providerRoutes & typeof toolRoutes> {
  return {
    health: async () => ({
      ok: true,
      version,
      model: await models.defaultModel(),
      sandbox: (await machine.defaultSandbox()).works,
    }),
    async ready() {
      await refuseIfNotReady();
      return { ok: true };
    },
    info: async ({ caller: { kind, owner } }) => ({
      caller: kind,
      user: kind === "user" ? await (await users()).get(owner) : undefined,
      systemPrompt: DEFAULT_SYSTEM_PROMPT,
      workspace: kind === "administrator" ? machine.defaultFolder : undefined,
      model: await models.defaultModel(),
      version,
      permissions: tools.policyOf({ allowRules: [], header: { owner } }).mode,
      home: kind === "administrator" ? config.home.root : undefined,
      needsLogin: config.token !== undefined,
      sandbox: await machine.defaultSandbox(),
      localSandbox: machine.defaultMachine === undefined ? undefined : await machine.sandboxStatus(),
      machine: machine.statusOf({ id: "", machine: machine.defaultMachine }),
      hasMachines: machine.list(false).length > 0,
    }),
    openapi: async () => (await import("../openapi.ts")).describeApi(version),
    async login({ body, request, response }) {
      await login.logIn(body.token, request, response);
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
    listTools: ({ query, caller }) => views.tools(query.sessionId, caller.owner),
    async listCommands({ query, caller }) {
      refuseAdministratorsFields(caller, query);
      if (query.sessionId !== undefined || query.workspace === undefined)
        return { commands: await views.commands(query.sessionId, caller.owner) };
      const name = machine.nameFor(query.machine);
      const workspace = await machine.resolveFolder(query.workspace, name);
      return { commands: await tools.commands({ id: "", workspace, machine: name }) };
    },
    runTool: ({ id, name, body, response }) => byHand.run(id, name, body, whenReaderLeaves(response)),
    restartMcpServer: ({ name }) => tools.restart(name),
  };
}
