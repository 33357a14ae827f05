// Makes a machine from its settings.
import type { FileCheckpointStore, OtherMachine, WorkspaceSource } from "@coppice/machine";
import { launchOverSsh, RemoteMachine, type RemoteMachineOptions } from "@coppice/machine/remote";
import type { MachineSettings } from "@coppice/protocol";
import type { Config } from "./home/config.ts";

const DEFAULT_ROOT = "~/.local/share";

export interface MachineParts extends WorkspaceSource {
  config: Config;
  states: FileCheckpointStore;
  /** Tells this server from others. */
  origin: string;
  apiPort(): number;
  /** Whether a text holds a provider's key or one of the server's tokens. */
  holdsKey(text: string): boolean;
}

export function makeMachine(
  parts: MachineParts,
  name: string,
  settings: MachineSettings,
  onChange: () => void,
): OtherMachine {
  const { config, states, origin, apiPort, holdsKey, ...source } = parts;
  const withoutKeys = (entries: [string, string | undefined][]): Record<string, string> =>
    Object.fromEntries(entries.flatMap(([variable, value]) => (value && !holdsKey(value) ? [[variable, value]] : [])));
  const { mounts = [], env = [], network = config.file.sandbox.network } = settings.sandbox ?? {};
  const common = {
    ...{ ...source, name, onChange, sessionsFolder: config.home.sessions },
    setup: (): ReturnType<RemoteMachineOptions["setup"]> => ({
      origin: `${origin}-${name.replace(/\W/g, "_")}`,
      api: { port: apiPort(), names: config.allowedHosts },
      // The other machine may be this very one.
      hidden: config.home.privatePaths,
      sharedWithUsers: { hosts: config.file.sharedWithUsers.hosts, sandbox: config.file.sharedWithUsers.sandbox },
      sandbox: {
        mounts: mounts.map((mount) => (typeof mount === "string" ? { path: mount } : mount)),
        env: withoutKeys(env.map((variable) => [variable, config.variables[variable]])),
        network,
        limits: config.file.sandbox.limits,
        idleSeconds: config.sandbox.idleSeconds,
      },
    }),
  };
  if (settings.type === "daytona") throw new Error("Daytona is not supported yet.");
  return new RemoteMachine(states, {
    ...common,
    root: settings.root ?? DEFAULT_ROOT,
    launch: async (args) => launchOverSsh(settings, args, withoutKeys(Object.entries(process.env))),
  });
}
