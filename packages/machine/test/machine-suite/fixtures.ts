import { skipForLackOf } from "@coppice/testing";
import { expect, onTestFinished, type TestContext } from "vitest";
import type { Command, Folder, Machine, Workspace } from "../../src/index.ts";

/** What the machine is to hold when a test starts. Paths are from a new folder there, and come back as `top`. */
export interface MachineSetup {
  files: Record<string, string>;
  /** By path, the target. */
  links: Record<string, string>;
  /** Coppice's own files. */
  hidden: string[];
  startingFiles: Record<string, string>;
}

/** It gives a new machine, and clears it away when the test ends. */
export type Start = (setup: MachineSetup) => Promise<{ machine: Machine; top: string }>;

export const SETUP: MachineSetup = {
  files: {
    "shop/top.txt": "top\n",
    "shop/src/deep/a": "one\n",
    "shop/src/.git/HEAD": "",
    "shop/.git/config": "",
    "shop/.gitignore": ".env\n",
    "shop/.env": "ignored",
    "shop/node_modules/lib/.env": "installed",
    "shop/home/sessions/one/.env": "secret",
    "shop-2/a": "secret",
  },
  links: {
    "shop/out": "../shop-2",
    "shop/dangling": "../shop-2/new",
    "shop/deep": "src/deep",
    "shop/circle": "circle",
    "shop/git": ".git",
    "shop/logs": "home/sessions",
    "home-link": "shop/home",
  },
  hidden: ["home-link/sessions", "home-link/.env"],
  startingFiles: { "README.md": "hello\n" },
};

export const signal = new AbortController().signal;
export const pathsOf = (list: { path: string }[]) => list.map(({ path }) => path).sort();

export function filesOf(folder: Folder) {
  return {
    read: async (path: string) => String(await (await folder.resolve(path, "read")).read(1e6)),
    exists: async (path: string) => !!(await (await folder.resolve(path, "read")).stat()),
    async write(files: Record<string, string>) {
      for (const [path, text] of Object.entries(files))
        await (await folder.resolve(path, "write")).write(Buffer.from(text), signal);
    },
  };
}

export function using<Opened extends Workspace>(workspace: Opened) {
  const snapshots = workspace.snapshots();
  onTestFinished(() => snapshots.close());
  const run = async (text: string, more: Partial<Command> = {}) =>
    (await workspace.sandbox()).run({ text, timeoutSeconds: 50, signal, ...more });
  const say = async (text: string, more?: Partial<Command>) => (await run(text, more)).output;
  const take = async () => (await snapshots.take()).state ?? expect.unreachable("no state");
  async function restore(state: string, { from, paths }: { from?: string; paths?: string[] } = {}) {
    const present = from ?? (await take());
    return snapshots.restore(present, await snapshots.plan(present, { state }, paths));
  }
  return { workspace, snapshots, run, say, take, restore, ...filesOf(workspace) };
}

export type Fixtures = ReturnType<typeof fixturesOf>;

export function fixturesOf(start: Start, hasOwnFolders: boolean) {
  /** A session in the user's own folder. */
  async function shop() {
    const { machine, top } = await start(SETUP);
    const owner = { id: "one", workspace: hasOwnFolders ? await machine.resolveFolder(`${top}/shop`) : `${top}/shop` };
    return { machine, top, owner, ...using(await machine.open(owner)) };
  }

  async function managed() {
    const { machine } = await start(SETUP);
    const owner = { id: "one" };
    return { machine, owner, ...using(await machine.open(owner)) };
  }

  let hasSandbox: boolean | undefined;
  async function requireIsolation(context: TestContext) {
    hasSandbox ??= (await (await start(SETUP)).machine.sandboxStatus()).works;
    if (!hasSandbox) skipForLackOf("a sandbox (docs/reference/sandbox.md)", context);
  }

  return { start, hasOwnFolders, shop, managed, requireIsolation };
}
