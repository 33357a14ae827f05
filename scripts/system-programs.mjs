// Finds, and where it can installs, the programs that the tests need.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "./ensure.mjs";

const PLAYWRIGHT = join(root, "node_modules/@playwright/test/cli.js");

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

function succeeds(command, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(command, args, { stdio: ["ignore", 2, 2], env }).status === 0;
}

/** Only as root, and only on Debian: Ubuntu's packages of the same names may be snaps. */
function installDebianPackage(name) {
  const isDebian = existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release");
  if (process.getuid?.() !== 0 || !isDebian) return false;
  console.error(`The tests need ${name}. Installing Debian's package.`);
  return succeeds("apt-get", "update", "-qq") && succeeds("apt-get", "install", "-y", "-qq", name);
}

function stop(message) {
  console.error(message);
  process.exit(1);
}

export async function ensureChromium() {
  const chosen = process.env.CHROMIUM_PATH;
  if (chosen) return existsSync(chosen) ? chosen : stop(`CHROMIUM_PATH is ${chosen}, and there is no such file.`);
  const installed = onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
  if (installed) return installed;

  const playwrights = (await import("@playwright/test")).chromium.executablePath();
  if (existsSync(playwrights)) return playwrights;
  if (installDebianPackage("chromium")) return onPath("chromium");
  console.error("The tests need Chromium. Installing Playwright's.");
  if (succeeds(process.execPath, PLAYWRIGHT, "install", "chromium")) return playwrights;
  return stop(`The browser tests need Chromium, and none could be installed. Type one of:
  sudo apt-get install chromium
  npx playwright install --with-deps chromium
or set CHROMIUM_PATH to a Chrome or Chromium that you have.`);
}

/** The tests can do without it: those that need it are then skipped or, under CI, fail. */
export function ensureBubblewrap() {
  if (process.platform === "linux" && !onPath("bwrap")) installDebianPackage("bubblewrap");
}

/** Optional, like bubblewrap. A plain user's PATH may lack /usr/sbin, and openssl makes the tests' certificate. */
export function ensureNginx() {
  if (!onPath("nginx") && !existsSync("/usr/sbin/nginx")) installDebianPackage("nginx-light");
  if (!onPath("openssl")) installDebianPackage("openssl");
}

/**
 * Optional, like bubblewrap. The tests start their own servers, so these installs create no database and no service.
 */
export function ensureDatabases() {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql") : [];
  const hasPostgres = onPath("initdb") || versions.some((each) => existsSync(`/usr/lib/postgresql/${each}/bin/initdb`));
  if (!hasPostgres && installDebianPackage("postgresql-common")) {
    const settings = "/etc/postgresql-common/createcluster.conf";
    succeeds("pg_conftool", settings, "set", "create_main_cluster", "false");
    installDebianPackage("postgresql");
    succeeds("pg_conftool", settings, "remove", "create_main_cluster");
  }
  // MariaDB's packages would push MySQL's out.
  if (onPath("mysql") && !onPath("mariadb")) return;
  if (!onPath("mariadbd") && !existsSync("/usr/sbin/mariadbd") && !existsSync("/usr/sbin/mysqld"))
    installDebianPackage("mariadb-server-core");
  if (!onPath("mariadb") && existsSync("/usr/sbin/mariadbd")) installDebianPackage("mariadb-client-core");
}

/** Optional, like bubblewrap. The tests start their own server, so Debian's marker file turns the system's off. */
export function ensureSshServer() {
  if (!existsSync("/usr/sbin/sshd") && installDebianPackage("openssh-client")) {
    const marker = "/etc/ssh/sshd_not_to_be_run";
    console.error(`Making ${marker}, so that this machine does not begin to accept logins.`);
    if (succeeds("touch", marker)) installDebianPackage("openssh-server");
  }
}

/** Debian 12's has no S3 server, so conda-forge's is taken where micromamba is at hand. Gives the folder to put on PATH. */
export function ensureRclone() {
  const prefix = join(root, "node_modules/.cache/rclone");
  const serves = spawnSync("rclone", ["serve", "s3", "--help"], { encoding: "utf8" }).stdout?.includes("--auth-key");
  if (serves || !onPath("micromamba")) return undefined;
  const isThere = () => existsSync(join(prefix, "bin/rclone"));
  if (!isThere()) succeeds("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "rclone");
  return isThere() ? join(prefix, "bin") : undefined;
}
