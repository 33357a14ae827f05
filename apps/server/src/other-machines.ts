// Makes a machine from its settings.
import { randomBytes } from "node:crypto";
import type { FileCheckpointStore, OtherMachine, WorkspaceSource } from "@coppice/machine";
import { launchOverSsh, RemoteMachine, type RemoteMachineOptions } from "@coppice/machine/remote";
import type { DaytonaSettings, MachineSettings, SshSettings } from "@coppice/protocol";
import type { Documents, Store } from "@coppice/store";
import * as z from "zod";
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

type Making<Settings> = [name: string, settings: Settings, onChange: () => void];

const withoutKeys = ({ holdsKey }: MachineParts, entries: [string, string | undefined][]): Record<string, string> =>
  Object.fromEntries(entries.flatMap(([variable, value]) => (value && !holdsKey(value) ? [[variable, value]] : [])));

function optionsOf(
  parts: MachineParts,
  ...[name, settings, onChange]: Making<MachineSettings>
): Omit<RemoteMachineOptions, "launch"> {
  const { config, origin, apiPort, startingFiles, lastFiles } = parts;
  const { mounts = [], env = [], network = config.file.sandbox.network } = settings.sandbox ?? {};
  return {
    ...{
      startingFiles,
      lastFiles,
      name,
      onChange,
      root: DEFAULT_ROOT,
      sessionsFolder: config.databaseUrl ? config.home.workspaceCopies : config.home.sessions,
    },
    setup: () => ({
      origin: `${origin}-${name.replace(/\W/g, "_")}`,
      api: { port: apiPort(), names: config.allowedHosts },
      // Hide the server's own files too, since the other machine may be this same host.
      hidden: config.home.privatePaths,
      sharedWithUsers: { hosts: config.file.sharedWithUsers.hosts, sandbox: config.file.sharedWithUsers.sandbox },
      sandbox: {
        mounts: mounts.map((mount) => (typeof mount === "string" ? { path: mount } : mount)),
        env: withoutKeys(
          parts,
          env.map((variable) => [variable, config.variables[variable]]),
        ),
        network,
        limits: config.file.sandbox.limits,
        idleSeconds: config.sandbox.idleSeconds,
      },
    }),
  };
}

export function makeSshMachine(parts: MachineParts, ...[name, settings, onChange]: Making<SshSettings>): OtherMachine {
  return new RemoteMachine(parts.states, {
    ...optionsOf(parts, name, settings, onChange),
    root: settings.root ?? DEFAULT_ROOT,
    launch: async (args) => launchOverSsh(settings, args, withoutKeys(parts, Object.entries(process.env))),
  });
}

/** Tells this Coppice from others on the same account. It is read each time, since two servers may both make it. */
async function installationIdOf(documents: Documents): Promise<string> {
  const { data } = z.object({ id: z.string() }).safeParse(await documents.get("installation", "id"));
  if (data) return data.id;
  const id = randomBytes(6).toString("hex");
  await documents.put("installation", "id", { id });
  return id;
}

async function makeDaytonaMachine(
  parts: MachineParts & { store: Store },
  ...[name, settings, onChange]: Making<DaytonaSettings>
): Promise<OtherMachine> {
  const { DaytonaMachine } = await import("@coppice/machine/daytona");
  const { config, states, store } = parts;
  const { apiUrl, snapshot, node } = settings;
  const installationId = (): Promise<string> => installationIdOf(store.documents);
  // Create the id now, so that the servers agree on it before any of them makes a sandbox.
  await installationId();
  return new DaytonaMachine(states, {
    ...{ ...optionsOf(parts, name, settings, onChange), apiUrl, snapshot, node, installationId },
    apiKey: config.variables.DAYTONA_API_KEY,
    installs: config.home.optionalInstalls,
    hasSession: (id) => store.has(id),
  });
}

export async function makeMachine(
  parts: MachineParts & { store: Store },
  ...[name, settings, onChange]: Making<MachineSettings>
): Promise<OtherMachine> {
  return settings.type === "ssh"
    ? makeSshMachine(parts, name, settings, onChange)
    : makeDaytonaMachine(parts, name, settings, onChange);
}
