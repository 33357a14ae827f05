import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { lstat, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf, type SandboxStatus } from "@coppice/protocol";
import { pathFolders } from "../../../system/programs.ts";
import { SYSTEM_FOLDERS } from "../view/toolchains.ts";

/** What programs need of `/etc`. The rest may hold passwords and keys, which a server that runs as root could read. */
const NEEDED_SETTINGS =
  /^(alternatives|ld[.-].*|passwd|group|nsswitch\.conf|hosts|resolv\.conf|gai\.conf|services|protocols|localtime|timezone|os-release|mime\.types|magic|fonts|terminfo|ca-certificates|crypto-policies|matplotlibrc|(python|java|perl|php|ImageMagick|texmf).*|R)$/;
const CERTIFICATES = [
  "ssl/certs",
  "ssl/cert.pem",
  "ssl/openssl.cnf",
  "pki/ca-trust",
  "pki/tls/certs",
  "pki/tls/cert.pem",
];

/** Without `--cap-drop`, root would keep its capabilities. */
export const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

async function showFolder(path: string): Promise<string[]> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return [];
  return stats.isSymbolicLink() ? ["--symlink", await readlink(path), path] : ["--ro-bind", path, path];
}

/** Arguments that show the system's programs, read-only. */
export async function systemArguments(): Promise<string[]> {
  const settings = [...(await readdir("/etc")).filter((name) => NEEDED_SETTINGS.test(name)), ...CERTIFICATES];
  return [
    ...(await Promise.all(SYSTEM_FOLDERS.map(showFolder))).flat(),
    ...settings.flatMap((name) => ["--ro-bind-try", `/etc/${name}`, `/etc/${name}`]),
    ...["--proc", "/proc", "--dev", "/dev"],
    // The kernel lets root write its settings even without capabilities.
    ...["--ro-bind", "/proc/sys", "/proc/sys"],
  ];
}

interface Probe {
  status: SandboxStatus;
  /** The bwrap that was found to work. */
  program?: string;
}

const FORBIDDEN = /namespace|uid map|RTM_NEW|not permitted|permission denied/i;
const ALLOW_NAMESPACES =
  "Allow user namespaces, then restart Coppice. On Ubuntu 24.04 and later, give bwrap an AppArmor profile; in a container, relax its security options. docs/reference/sandbox.md has the commands.";

function failed(problem: string, advice: string): Probe {
  return { status: { works: false, problem, advice } };
}

/** Finds out whether bubblewrap works here, by trying it. Never rejects. */
export async function probeBubblewrap(): Promise<Probe> {
  if (process.platform !== "linux") {
    return failed(
      "The sandbox needs Linux or macOS.",
      "To have one, run Coppice in a Linux virtual machine or container.",
    );
  }
  const program = pathFolders()
    .map((folder) => join(folder, "bwrap"))
    .find((path) => existsSync(path));
  if (!program) {
    return failed(
      "bubblewrap is not installed.",
      "Install it (sudo apt-get install bubblewrap, or sudo dnf install bubblewrap), then restart Coppice.",
    );
  }
  try {
    const args = [...ISOLATION, ...(await systemArguments()), "/bin/sh", "-c", ":"];
    await promisify(execFile)(program, args, { cwd: "/", env: {}, timeout: 10_000 });
    return { status: { works: true }, program };
  } catch (error) {
    const { stderr } = error as { stderr?: string };
    const said = (stderr?.trim() || messageOf(error)).slice(0, 300);
    return FORBIDDEN.test(said)
      ? failed(`This system does not let bubblewrap make a sandbox (${said}).`, ALLOW_NAMESPACES)
      : failed(`bubblewrap failed (${said}).`, "Install your system's own bubblewrap package, then restart Coppice.");
  }
}
