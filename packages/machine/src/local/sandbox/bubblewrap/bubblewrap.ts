import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { bytesOfPath, isWithin, realPathsOf } from "../../../system/paths.ts";
import { cleanEnvironment, programPath } from "../../../system/programs.ts";
import type { Isolation, Mount, Rights, SandboxOptions } from "../isolation.ts";
import { openNetwork, type SandboxNetwork } from "../network/sandbox-network.ts";
import type { Launch } from "../supervisor/supervisor.ts";
import {
  alternateObjects,
  gitPaths,
  type OuterRepository,
  outerRepositoryOf,
  shareGitSettings,
  watchGit,
} from "./git-mounts.ts";
import { mountArguments, reserve } from "./layers.ts";
import { ISOLATION, SYSTEM_FOLDERS, systemArguments } from "./system.ts";
import type { Toolchains } from "./toolchains.ts";

const HOME = "/run/coppice/home";
const SUPERVISOR = "/run/coppice/supervisor.mjs";
/** The workspace is a mount of its own, where git would stop looking upwards. */
const ACROSS_MOUNTS = { GIT_DISCOVERY_ACROSS_FILESYSTEM: "1" };

/** Isolates commands in Linux namespaces. The workspace keeps its path, so paths mean the same inside and out. */
export class Bubblewrap implements Isolation {
  readonly isIsolated = true;

  constructor(
    private readonly program: string,
    private readonly toolchains: () => Promise<Toolchains>,
    private readonly options: SandboxOptions,
  ) {}

  /** A mount is tied to a file, not to its name: it goes when an editor saves by putting a new file in its place. */
  async fingerprint(rights: Rights): Promise<string> {
    const { workspace, hidden, mounts } = this.options;
    const shown = [workspace.root, ...mounts.map(({ path }) => path)];
    const [{ git, outer }, secrets] = await Promise.all([this.#repository(), realPathsOf(hidden)]);
    const covered = secrets.filter((secret) => shown.some((folder) => isWithin(folder, secret)));
    for (const secret of covered) if (isWithin(workspace.root, secret) && !existsSync(secret)) await reserve(secret);
    const identify = async (path: string): Promise<string> =>
      `${path} ${(await stat(bytesOfPath(path)).catch(() => undefined))?.ino}`;
    const around = outer?.layers.map(({ at }) => at) ?? [];
    const paths = [...shown, ...git, ...covered, ...this.#readOnlyPaths(rights)];
    return [...(await Promise.all(paths.map(identify))), ...around].join("\n");
  }

  async launch(rights: Rights): Promise<Launch> {
    const isEverything = rights.network || this.options.network;
    const publishes = isEverything && !rights.isUnpublished && !this.options.isUsers;
    const allowed = { isEverything, hosts: rights.hosts ?? [], publishes };
    const network =
      allowed.isEverything || allowed.hosts.length > 0 ? await openNetwork(this.options, allowed) : undefined;
    return this.#launch(rights, network).catch(async (error: unknown) => {
      await network?.close();
      throw error;
    });
  }

  async #launch(rights: Rights, network?: SandboxNetwork): Promise<Launch> {
    const { git } = rights;
    const { workspace, home, tmp, hidden, env, limits } = this.options;
    const [toolchains, gitSettings, repository] = await Promise.all([
      this.toolchains(),
      this.options.isUsers ? [] : shareGitSettings(home, workspace.root),
      this.#repository(),
    ]);
    const { outer } = repository;
    const mountedGit = this.options.mounts.filter(({ at }) => at?.endsWith("/.git")).map(({ path }) => path);
    const objects = await Promise.all([...repository.git, ...mountedGit].map(alternateObjects));
    const mounts: Mount[] = [
      { path: programPath("supervisor"), at: SUPERVISOR },
      { path: home, at: HOME, writable: true },
      { path: tmp, at: "/tmp", writable: true },
      ...gitSettings,
      ...(network?.mounts ?? []),
      ...[...toolchains.paths, ...objects.flat()]
        .filter((path) => !isWithin(workspace.root, path) && existsSync(path))
        .map((path) => ({ path })),
      ...this.options.mounts.filter(({ path }) => existsSync(path)),
      { path: workspace.root, writable: true },
      ...repository.git.map((path) => ({ path, writable: git })),
    ];
    const layers = await mountArguments({
      below: outer?.layers ?? [],
      mounts,
      hidden: await realPathsOf(hidden),
      alreadyShown: [...SYSTEM_FOLDERS, ...(outer ? [outer.top] : [])],
      guarded: { folder: workspace.root, paths: this.#readOnlyPaths(rights) },
    });
    return {
      program: this.program,
      args: [
        ...ISOLATION,
        ...(await systemArguments()),
        // The mounts come through a descriptor, since a name that is not UTF-8 cannot be an argument.
        ...["--args", "3"],
        ...["--remount-ro", "/", process.execPath, SUPERVISOR],
      ],
      input: bytesOfPath(layers.map((argument) => `${argument}\0`).join("")),
      cwd: workspace.root,
      env: { ...cleanEnvironment(), ...toolchains.env, HOME, ...(outer && ACROSS_MOUNTS), ...env, ...network?.env },
      limits,
      network,
    };
  }

  async watch({ git }: Rights): Promise<() => Promise<string[]>> {
    const { root, isManaged } = this.options.workspace;
    return git || isManaged ? async () => [] : watchGit(root);
  }

  #readOnlyPaths({ uncopied = [], git, irreversible }: Rights): string[] {
    const guarded = uncopied.filter(({ isGit }) => !(isGit ? git : irreversible));
    return guarded.map(({ path }) => resolve(this.options.workspace.root, path));
  }

  async #repository(): Promise<{ git: string[]; outer?: OuterRepository }> {
    const { root, isManaged } = this.options.workspace;
    if (isManaged) return { git: [] };
    const outer = await outerRepositoryOf(root);
    return { git: await gitPaths(outer?.top ?? root), outer };
  }
}
