import type { providerRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function providerHandlers({ providers, models }: Runtime): HandlersOf<typeof providerRoutes> {
  return {
    listProviders: () => providers.list(),
    listModels: ({ name }) => models.list(providers.get(name)),
    testProvider: ({ name, body }) => models.list(providers.draft(name, body)),
    connectProvider: ({ name, body }) => providers.connect(name, body),
    async removeProvider({ name }) {
      await providers.remove(name);
      return { ok: true };
    },
  };
}
