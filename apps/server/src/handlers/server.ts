import type { serverRoutes } from "@coppice/protocol";
import type { Config, Runtime } from "@coppice/runtime";
import type { Login } from "../login.ts";
import type { HandlersOf } from "../router.ts";

export function serverHandlers(
  { defaults }: Runtime,
  config: Config,
  login: Login,
  version: string,
): HandlersOf<typeof serverRoutes> {
  return {
    health: () => ({ ok: true, version, model: defaults.model, sandbox: false }),
    info: () => ({
      ...defaults,
      version,
      permissions: config.permissions,
      home: config.home.root,
      needsLogin: config.token !== undefined,
    }),
    openapi: async () => (await import("../openapi.ts")).describeApi(version),
    login({ body, request, response }) {
      login.logIn(body.token, request, response);
      return { ok: true };
    },
    logout({ response }) {
      login.logOut(response);
      return { ok: true };
    },
  };
}
