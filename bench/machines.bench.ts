// A command is `echo ok`, in turn through a sandbox over SSH and through `ssh` with ControlMaster, to one sshd on loopback.
// For a checkpoint, a relay delays each direction by 10 ms, and one of 10,000 files in 400 folders changes each round.
// Medians of 41 rounds count.
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { DEFAULT_LIMITS, FileCheckpointStore, LocalMachine, type Machine } from "@coppice/machine";
import { launchOverSsh, RemoteMachine } from "@coppice/machine/remote";
import { type SshServer, startSshServer, writeFiles } from "@coppice/testing";
import { type Figure, median, timed } from "./figure.ts";

const ROUNDS = 41;
const FILES = 10_000;
const DELAY_MS = 20;
const SANDBOX = { mounts: [], env: {}, network: false, limits: DEFAULT_LIMITS, idleSeconds: 60 };
const API = { port: 0, names: [] };

const pathOf = (n: number): string => `package-${n % 20}/folder-${n % 400}/file-${n}.ts`;
const contentOf = (n: number): string => `export const value${n} = ${n};\n`.repeat(40);

function remoteMachine({ settings }: SshServer, home: string): RemoteMachine {
  return new RemoteMachine(new FileCheckpointStore(join(home, "checkpoints")), {
    ...{
      name: "bench",
      root: settings.root,
      sessionsFolder: home,
      startingFiles: () => ({}),
      onChange: () => undefined,
    },
    setup: () => ({ origin: "bench", api: API, hidden: [], sandbox: SANDBOX }),
    launch: async (args) => launchOverSsh(settings, args, process.env),
  });
}

async function commandCost(scratch: string): Promise<Figure> {
  const ssh = await startSshServer();
  const machine = remoteMachine(ssh, join(scratch, "commands"));
  const { host, port, identityFile, knownHostsFile } = ssh.settings;
  const options = [
    `UserKnownHostsFile=${knownHostsFile}`,
    `ControlPath=${scratch}/shared`,
    "ControlMaster=auto",
    "ControlPersist=60",
  ];
  const plainSsh = (...args: string[]): Promise<unknown> =>
    promisify(execFile)("ssh", [...options.flatMap((it) => ["-o", it]), "-i", identityFile, "-p", `${port}`, ...args]);
  try {
    const sandbox = await (await machine.open({ id: "one" })).sandbox();
    if (!sandbox.isIsolated) throw new Error("There is no sandbox.");
    const command = { text: "echo ok", timeoutSeconds: 60, signal: new AbortController().signal };
    const [ours, floor]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(
        await timed(
          async () => (await sandbox.run(command)).output === "ok\n" || Promise.reject(new Error("It failed.")),
        ),
      );
      floor.push(await timed(() => plainSsh(host, command.text)));
    }
    const name = "A sandboxed command over SSH, against ssh on a shared connection";
    return { name, unit: "ms", value: median(ours), floor: median(floor), limit: 1.5 };
  } finally {
    await plainSsh("-O", "exit", host).catch(() => undefined);
    await machine.close();
    await ssh.stop();
  }
}

/** Gives a function that changes one file, and times the checkpoint of that. */
async function stepsOn(machine: Machine, workspace: string): Promise<(round: number) => Promise<number>> {
  writeFiles(workspace, Object.fromEntries(Array.from({ length: FILES }, (_, n) => [pathOf(n), contentOf(n)])));
  const snapshots = (await machine.open({ id: "one", workspace })).snapshots();
  let last = await snapshots.take();
  return (round) => {
    const end = snapshots.beginStep(last, { text: "" });
    writeFiles(workspace, { [pathOf(round)]: contentOf(FILES + round) });
    return timed(async () => {
      const step = await end();
      if (step.changed !== 1) throw new Error(step.problem ?? `It saw ${step.changed} changes.`);
      last = step;
    });
  };
}

async function checkpointCost(scratch: string): Promise<Figure[]> {
  const ssh = await startSshServer({ delayMs: DELAY_MS });
  const remote = remoteMachine(ssh, join(scratch, "remote"));
  const local = new LocalMachine(new FileCheckpointStore(join(scratch, "local")), {
    ...{ sessionsFolder: join(scratch, "sessions"), hidden: [], startingFiles: () => ({}) },
    sandbox: { ...SANDBOX, outside: { api: () => API, proxies: {} } },
  });
  try {
    const [there, here] = [await stepsOn(remote, join(scratch, "there")), await stepsOn(local, join(scratch, "here"))];
    const carried = (): number => ssh.bytes.sent + ssh.bytes.received;
    const before = carried();
    const [far, near]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      far.push(await there(round));
      near.push(await here(round));
    }
    return [
      {
        name: `A checkpoint of one change among 10,000 files, with ${DELAY_MS} ms of delay`,
        unit: "ms",
        value: median(far),
        floor: median(near),
      },
      {
        name: "What it takes beyond one here",
        unit: "round trips",
        value: (median(far) - median(near)) / DELAY_MS,
        limit: 5,
      },
      { name: "What crosses the link for it", unit: "KiB", value: (carried() - before) / ROUNDS / 1024, limit: 16 },
    ];
  } finally {
    await remote.close();
    await ssh.stop();
  }
}

export async function measure(): Promise<Figure[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "coppice-bench-")));
  try {
    return [await commandCost(scratch), ...(await checkpointCost(scratch))];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
