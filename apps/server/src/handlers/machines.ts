import type { machineRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

export function machineHandlers({ machine }: Pick<Parts, "machine">): HandlersOf<typeof machineRoutes> {
  return {
    listMachines: ({ caller }) => ({ machines: machine.list(caller.owner === undefined) }),
    testMachine: ({ body }) => machine.test(body),
    async addMachine({ name, body }) {
      await machine.add(name, body);
      return { ok: true };
    },
    async removeMachine({ name }) {
      await machine.remove(name);
      return { ok: true };
    },
  };
}
