import type { experimentRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

const ok = (): { ok: true } => ({ ok: true });

export function experimentHandlers({
  experimenting,
}: Pick<Parts, "experimenting">): HandlersOf<typeof experimentRoutes> {
  const experiments = async () => (await experimenting()).experiments;
  const keptCases = async () => (await experimenting()).keptCases;
  return {
    startExperiment: async ({ body, caller }) => (await experiments()).start(body, caller.owner),
    listExperiments: async ({ query, caller: { owner } }) => (await experiments()).list({ ...query, owner }),
    getExperiment: async ({ id, query }) => (await experiments()).get(id, { withTrials: !query.trials }),
    experimentCases: async ({ id, query }) => (await experiments()).cases(id, query),
    experimentSpec: async ({ id }) => (await experiments()).spec(id),
    async experimentSuite({ id, response }) {
      const text = await (await experimenting()).suiteOf(id);
      response.attachment("suite.yaml").type("application/yaml; charset=utf-8").send(text);
    },
    cancelExperiment: async ({ id }) => (await experiments()).cancel(id).then(ok),
    regradeExperiment: async ({ id, body }) => (await experiments()).regrade(id, body),
    deleteExperiment: async ({ id }) => (await experiments()).delete(id).then(ok),
    takeTrial: async ({ id }) => (await experiments()).takeTrial(id),
    endTrial: async ({ id, sessionId, body }) => (await experiments()).endTrial(id, sessionId, body).then(ok),
    renewLease: async ({ id, body }) => (await experiments()).renewLease(id, body).then(ok),
    bisectRun: async ({ id, body, caller }) => (await experiments()).bisect(id, body, caller.owner),
    listKeptCases: async ({ caller }) => ({ cases: await (await keptCases()).list(caller.owner) }),
    keepCase: async ({ body }) => (await keptCases()).keep(body),
    deleteKeptCase: async ({ id, caller }) => (await keptCases()).delete(id, caller.owner).then(ok),
  };
}
