import { Machines } from "@coppice/features";
import { type LastFiles, LocalMachine, type LocalMachineOptions } from "@coppice/machine";
import { lastFilesOf, type Sessions } from "@coppice/runs";
import type { Backend } from "./backend.ts";
import type { MachineParts } from "./other-machines.ts";

interface Given extends Omit<MachineParts, "store" | "lastFiles"> {
  backend: Backend;
  loginCookie?: string;
  /** A function, since the sessions need a machine and so are created later. */
  sessions(): Sessions;
}

/** The server's own machine, and the others that are set up. */
export async function openMachines({ backend, loginCookie, sessions, ...given }: Given): Promise<Machines> {
  const { config, states, startingFiles, apiPort } = given;
  const { home, machine: defaultMachine, workspace } = config;
  const { store, queue } = backend;
  const lastFiles = async (id: string): Promise<LastFiles | undefined> =>
    (await store.has(id)) ? sessions().use(id, ({ state }) => lastFilesOf(state.files)) : undefined;
  const options: LocalMachineOptions = {
    sessionsFolder: home.sessions,
    hidden: home.privatePaths,
    startingFiles,
    lastFiles,
    sharedWithUsers: config.file.sharedWithUsers,
    sandbox: {
      ...config.file.sandbox,
      ...config.sandbox,
      isClosedToUsers: defaultMachine !== undefined,
      outside: { api: () => ({ port: apiPort(), names: config.allowedHosts }), proxies: config.network, loginCookie },
    },
  };
  const local = backend.files?.makeMachine(options, queue, sessions) ?? new LocalMachine(states, options);
  return Machines.open(store, queue, {
    local,
    configured: config.file.machines,
    defaultMachine,
    defaultFolder: defaultMachine ? workspace : workspace && (await local.resolveFolder(workspace)),
    make: async (...machine) =>
      (await import("./other-machines.ts")).makeMachine({ ...given, store, lastFiles }, ...machine),
  });
}
