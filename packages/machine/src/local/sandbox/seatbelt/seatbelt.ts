import { existsSync } from "node:fs";
import { isLoopbackName, parseHost, portOf } from "@coppice/protocol";
import { isWithin, realPathsOf } from "../../../system/paths.ts";
import { cleanEnvironment, programPath } from "../../../system/programs.ts";
import type { Isolation, Rights, SandboxOptions } from "../isolation.ts";
import { Gate } from "../network/gate.ts";
import { connectTo } from "../network/routing.ts";
import { proxyVariables } from "../network/sandbox-network.ts";
import { proxyUrl } from "../network/upstream.ts";
import type { Launch } from "../supervisor/supervisor.ts";
import { readOnlyPaths, reserve } from "../view/places.ts";
import { alternateObjects, repositoryOf, shareGitSettings, watchGit } from "../view/repository.ts";
import { SYSTEM_FOLDERS, type Toolchains } from "../view/toolchains.ts";
import { type Confine, confineWithSeatbelt, type Policy } from "./profile.ts";

/** Not all of `/System`, below which the users' disk is mounted. */
const MAC_FOLDERS = [
  ...["Library", "Cryptexes", "iOSSupport", "Volumes/Preboot/Cryptexes"].map((name) => `/System/${name}`),
  ...["Apple", "Developer", "Fonts", "Frameworks", "Java", "Perl", "Python", "Ruby"].map((name) => `/Library/${name}`),
  ...["etc", "var/db/dyld", "var/db/timezone", "var/select"].map((name) => `/private/${name}`),
  "/Library/Preferences/com.apple.dt.Xcode.plist",
  "/Applications/Xcode.app",
  "/opt/homebrew",
  "/opt/local",
];
/** Homebrew and MacPorts keep the data of servers such as PostgreSQL there. */
const SERVERS_DATA = ["/opt/homebrew/var", "/usr/local/var", "/opt/local/var"];

const REFUSED = /operation not permitted|\bEPERM\b/i;
const ON_REFUSAL =
  "This is macOS's sandbox. Use $TMPDIR, not /tmp. To change .git, set git: true, and for a file with no checkpoint, irreversible: true. To listen on a port or reach one, set port, hosts or network.";

async function refuseIfTaken(port: number): Promise<void> {
  const socket = await connectTo(["127.0.0.1", "::1"], port, AbortSignal.timeout(2000)).catch(() => undefined);
  if (socket?.destroy()) throw new Error(`Port ${port} is in use on the user's machine. Use another.`);
}

/** Isolates commands on macOS, which can refuse a path or a port, but has no mounts and no second loopback. */
export class Seatbelt implements Isolation {
  readonly isIsolated = true;
  readonly hasNamespaces = false;
  /** The ports of its background commands, which the others reach through their gates. */
  readonly #served = new Set<number>();

  constructor(
    private readonly toolchains: () => Promise<Toolchains>,
    private readonly options: SandboxOptions,
    private readonly confine: Confine = confineWithSeatbelt,
  ) {}

  async fingerprint(rights: Rights): Promise<string> {
    const { workspace } = this.options;
    return JSON.stringify([await repositoryOf(workspace), readOnlyPaths(workspace.root, rights)]);
  }

  async launch(rights: Rights): Promise<Launch> {
    const { workspace, home, tmp, env, outside } = this.options;
    const { hosts = [], port } = rights;
    // Seatbelt's right to listen on a port also lets a command connect to it, so no other program may have it.
    if (port) await refuseIfTaken(port);
    const [files, toolchains] = await Promise.all([this.#files(rights), this.toolchains()]);
    const served = this.#served;
    const allowed = {
      isEverything: rights.network || this.options.network,
      publishes: false,
      get hosts(): string[] {
        return [...hosts, ...[...served].map((each) => `localhost:${each}`)];
      },
    };
    const gate = new Gate(allowed, outside);
    const close = (): Promise<void> => {
      if (port) served.delete(port);
      return gate.close();
    };
    try {
      const policy = {
        ...files,
        ...this.#ports(hosts, allowed.isEverything, port),
        gate: await gate.listenOnLoopback(),
      };
      const supervisor = ["/usr/bin/env", `TMPDIR=${tmp}`, process.execPath, programPath("supervisor")];
      const line = await this.confine(supervisor, policy);
      if (port) served.add(port);
      return {
        program: "/bin/sh",
        args: ["-c", `exec ${line}`],
        cwd: workspace.root,
        env: {
          ...cleanEnvironment(),
          ...toolchains.env,
          HOME: home,
          TMPDIR: tmp,
          NODE_USE_ENV_PROXY: "1",
          GIT_SSH_COMMAND: `ssh -o 'ProxyCommand nc -X connect -x 127.0.0.1:${policy.gate} %h %p'`,
          ...env,
          // Seatbelt does not take the IPv6 form of 127.0.0.1, which Java prefers, for the loopback.
          ...proxyVariables(
            { JAVA_TOOL_OPTIONS: `-Djava.net.preferIPv4Stack=true ${env.JAVA_TOOL_OPTIONS ?? ""}` },
            policy.gate,
          ),
        },
        network: { takeNotes: () => gate.takeNotes(), close },
        isBlind: true,
      };
    } catch (error) {
      await close();
      throw error;
    }
  }

  async watch(rights: Rights): Promise<(output: string) => Promise<string[]>> {
    const check = await watchGit(this.options.workspace, rights);
    return async (output) => [...(await check()), ...(REFUSED.test(output) ? [ON_REFUSAL] : [])];
  }

  /**
   * The ports that a command reaches without the gate. Never the API, nor the user's proxy, which could lead to the
   * API.
   */
  #ports(
    hosts: readonly string[],
    isEverything: boolean,
    served?: number,
  ): Pick<Policy, "reachable" | "served" | "allPortsBut"> {
    const { api, proxies } = this.options.outside;
    const proxyPorts = [proxies.httpProxy, proxies.httpsProxy].flatMap((url) => proxyUrl(url) ?? []).map(portOf);
    const barred = [api().port, ...proxyPorts].filter(Boolean);
    const local = hosts.flatMap((host) => parseHost(host) ?? []).filter(({ name }) => isLoopbackName(name));
    const reachable = local.flatMap(({ port }) => (port && !barred.includes(port) ? [port] : []));
    return { reachable, served, allPortsBut: isEverything ? barred : undefined };
  }

  async #files(rights: Rights): Promise<Pick<Policy, "readable" | "writable" | "readOnly" | "hidden">> {
    const { workspace, home, tmp } = this.options;
    const { root } = workspace;
    const [toolchains, gitSettings, { git, outer }, hidden] = await Promise.all([
      this.toolchains(),
      shareGitSettings(home, root),
      repositoryOf(workspace),
      realPathsOf([...this.options.hidden, ...SERVERS_DATA]),
    ]);
    // On a case-insensitive disk, a command could create a missing hidden file under another spelling.
    for (const secret of hidden) if (isWithin(root, secret) && !existsSync(secret)) await reserve(secret);
    const real = async (paths: string[]): Promise<string[]> => {
      const found = await realPathsOf(paths.filter((path) => existsSync(path)));
      return [...new Set(found)].filter((path) => !hidden.includes(path));
    };
    const mounts = [...gitSettings, ...this.options.mounts].filter(({ path, at = path }) => at === path);
    const mounted = (isWritable: boolean): string[] =>
      mounts.filter(({ writable = false }) => writable === isWritable).map(({ path }) => path);
    const objects = await Promise.all(git.map(alternateObjects));
    const around = outer?.shown.flatMap(({ path, link }) => (link ? [] : [path])) ?? [];
    // Skip paths in the workspace, since a command could have made them links.
    const needed = [...toolchains.paths, ...objects.flat()].filter((path) => !isWithin(root, path));
    const programs = [...SYSTEM_FOLDERS, ...MAC_FOLDERS, process.execPath, programPath("supervisor")];
    const [writable, readOnlyMounts] = await Promise.all([
      real([root, home, tmp, ...mounted(true)]),
      real(mounted(false)),
    ]);
    return {
      readable: [...(await real([...programs, ...needed])), ...around, ...git, ...readOnlyMounts],
      writable: [...writable, ...(rights.git ? git : [])],
      readOnly: [
        ...(rights.git ? [] : git),
        ...readOnlyPaths(root, rights),
        ...readOnlyMounts.filter((path) => writable.some((folder) => folder !== path && isWithin(folder, path))),
      ],
      hidden,
    };
  }
}
