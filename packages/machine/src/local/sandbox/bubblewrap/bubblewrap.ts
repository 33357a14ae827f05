import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { bytesOfPath, isWithin, realPathsOf } from "../../../system/paths.ts";
import { cleanEnvironment, programPath } from "../../../system/programs.ts";
import type { Isolation, Mount, Rights, SandboxOptions } from "../isolation.ts";
import { openNetwork, type SandboxNetwork } from "../network/sandbox-network.ts";
import type { Launch } from "../supervisor/supervisor.ts";
import { readOnlyPaths, reserve } from "../view/places.ts";
import { alternateObjects, type Repository, repositoryOf, shareGitSettings, watchGit } from "../view/repository.ts";
import { SYSTEM_FOLDERS, type Toolchains } from "../view/toolchains.ts";
import { type Layer, mountArguments } from "./layers.ts";
import { ISOLATION, systemArguments } from "./system.ts";

const HOME = "/run/coppice/home";
const IGNORE_FILE = "/run/coppice/gitignore";
const SUPERVISOR = "/run/coppice/supervisor.mjs";
/** The workspace is a mount of its own, where git would stop looking upwards. */
const ACROSS_MOUNTS = { GIT_DISCOVERY_ACROSS_FILESYSTEM: "1" };

function layersAround(outer: Repository["outer"]): Layer[] {
  if (!outer) return [];
  const { top, shown } = outer;
  const layers = shown.map(({ path: at, link }) => ({
    at,
    args: link ? ["--symlink", link, at] : ["--ro-bind-try", at, at],
  }));
  return [{ at: top, args: ["--tmpfs", top], isSealed: true }, ...layers];
}

/** Isolates commands in Linux namespaces. The workspace keeps its path, so paths mean the same inside and out. */
export class Bubblewrap implements Isolation {
  readonly isIsolated = true;
  readonly hasNamespaces = true;

  constructor(
    private readonly program: string,
    private readonly toolchains: () => Promise<Toolchains>,
    private readonly options: SandboxOptions,
  ) {}

  /** A mount is tied to a file, not to its name: it goes when an editor saves by putting a new file in its place. */
  async fingerprint(rights: Rights): Promise<string> {
    const { workspace, hidden, mounts } = this.options;
    const shown = [workspace.root, ...mounts.map(({ path }) => path)];
    const [{ git, outer }, secrets] = await Promise.all([repositoryOf(workspace), realPathsOf(hidden)]);
    const covered = secrets.filter((secret) => shown.some((folder) => isWithin(folder, secret)));
    for (const secret of covered) if (isWithin(workspace.root, secret) && !existsSync(secret)) await reserve(secret);
    const identify = async (path: string): Promise<string> =>
      `${path} ${(await stat(bytesOfPath(path)).catch(() => undefined))?.ino}`;
    const around = layersAround(outer).map(({ at }) => at);
    const paths = [...shown, ...git, ...covered, ...readOnlyPaths(workspace.root, rights)];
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
      this.options.isUsers ? [] : shareGitSettings(home, workspace.root, IGNORE_FILE),
      repositoryOf(workspace),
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
      below: layersAround(outer),
      mounts,
      hidden: await realPathsOf(hidden),
      alreadyShown: [...SYSTEM_FOLDERS, ...(outer ? [outer.top] : [])],
      guarded: { folder: workspace.root, paths: readOnlyPaths(workspace.root, rights) },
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

  watch(rights: Rights): Promise<() => Promise<string[]>> {
    return watchGit(this.options.workspace, rights);
  }
}
