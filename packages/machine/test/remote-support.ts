import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { DEFAULT_LIMITS, FileCheckpointStore } from "../src/index.ts";
import { RemoteMachine, type RemoteMachineOptions } from "../src/remote/index.ts";
import type { MachineSetup } from "./machine-suite/fixtures.ts";
import { scratch } from "./scratch.ts";

/** All that a remote machine takes but the way to reach it, and the folder that `setup` describes. */
export function remoteParts({ files = {}, links = {}, hidden = [], startingFiles = {} }: Partial<MachineSetup> = {}) {
  const [top, home] = [scratch(files), scratch()];
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
  mkdirSync(join(home, "checkpoints"));
  const options = {
    name: "faraway",
    root: scratch(),
    sessionsFolder: join(home, "sessions"),
    startingFiles: () => startingFiles,
    onChange: () => undefined,
    setup: () => ({
      origin: "test",
      api: { port: 0, names: [] },
      hidden: hidden.map((path) => join(top, path)),
      sandbox: { mounts: [], env: {}, network: false, limits: DEFAULT_LIMITS, idleSeconds: 600 },
    }),
  };
  return { top, home, options, store: new FileCheckpointStore(join(home, "checkpoints")) };
}

export function startRemote(
  setup: Partial<MachineSetup>,
  more: Partial<RemoteMachineOptions> & Pick<RemoteMachineOptions, "launch">,
) {
  const { options, store, ...rest } = remoteParts(setup);
  const machine = new RemoteMachine(store, { ...options, ...more });
  onTestFinished(() => machine.close());
  return { machine, store, root: options.root, ...rest };
}
