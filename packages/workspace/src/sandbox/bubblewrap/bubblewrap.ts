import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { isWithin, realPathsOf } from "../../paths.ts";
import { programPath } from "../../programs.ts";
import type { Enclosure, Mount, Rights, SandboxOptions } from "../enclosure.ts";
import { cleanEnvironment } from "../environment.ts";
import type { Launch } from "../supervisor.ts";
import { gitPaths, watchGit } from "./git-folders.ts";
import { shareGitIdentity } from "./git-identity.ts";
import { mountArguments, reserve } from "./layers.ts";
import { ISOLATION, SYSTEM_FOLDERS, systemArguments } from "./system.ts";
import type { Toolchains } from "./toolchains.ts";

const HOME = "/run/coppice/home";
const SUPERVISOR = "/run/coppice/supervisor.mjs";

/** Encloses commands in Linux namespaces. The workspace keeps its path, so paths mean the same inside and out. */
export class Bubblewrap implements Enclosure {
  readonly isIsolated = true;

  constructor(
    private readonly program: string,
    private readonly toolchains: () => Promise<Toolchains>,
    private readonly options: SandboxOptions,
  ) {}

  /** A mount is tied to a file, not to its name: it goes when an editor saves by putting a new file in its place. */
  async fingerprint(): Promise<string> {
    const { workspace, hidden, mounts } = this.options;
    const shown = [workspace.root, ...mounts.map(({ path }) => path)];
    const [git, secrets] = await Promise.all([this.#gitPaths(), realPathsOf(hidden)]);
    const covered = secrets.filter((secret) => shown.some((folder) => isWithin(folder, secret)));
    for (const secret of covered) if (isWithin(workspace.root, secret) && !existsSync(secret)) await reserve(secret);
    const identify = async (path: string): Promise<string> =>
      `${path} ${(await stat(path).catch(() => undefined))?.ino}`;
    return (await Promise.all([...shown, ...git, ...covered].map(identify))).join("\n");
  }

  async launch({ network, git }: Rights): Promise<Launch> {
    const { workspace, home, tmp, hidden, env } = this.options;
    const [toolchains] = await Promise.all([this.toolchains(), shareGitIdentity(home)]);
    const mounts: Mount[] = [
      { path: programPath("supervisor"), at: SUPERVISOR },
      { path: home, at: HOME, writable: true },
      { path: tmp, at: "/tmp", writable: true },
      ...toolchains.paths
        .filter((path) => !isWithin(workspace.root, path) && existsSync(path))
        .map((path) => ({ path })),
      ...this.options.mounts.filter(({ path }) => existsSync(path)),
      { path: workspace.root, writable: true },
      ...(await this.#gitPaths()).map((path) => ({ path, writable: git })),
    ];
    return {
      program: this.program,
      args: [
        ...ISOLATION,
        ...(network || this.options.network ? ["--share-net"] : []),
        ...(await systemArguments()),
        ...(await mountArguments(mounts, await realPathsOf(hidden), SYSTEM_FOLDERS)),
        ...["--remount-ro", "/", process.execPath, SUPERVISOR],
      ],
      cwd: workspace.root,
      env: { ...cleanEnvironment(), ...toolchains.env, HOME, ...env },
    };
  }

  async watch({ git }: Rights): Promise<() => Promise<string[]>> {
    const { root, isManaged } = this.options.workspace;
    return git || isManaged ? async () => [] : watchGit(root);
  }

  async #gitPaths(): Promise<string[]> {
    const { root, isManaged } = this.options.workspace;
    return isManaged ? [] : gitPaths(root);
  }
}
