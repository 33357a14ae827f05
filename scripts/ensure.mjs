// Installs and builds, each only when its inputs changed. It runs before any package exists, so: Node built-ins only.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// Every npm script starts by loading this file.
if (process.platform === "win32") {
  console.error("Coppice does not run on Windows itself. Install WSL 2 (wsl --install), and clone it in there.");
  process.exit(1);
}

export const root = fileURLToPath(new URL("..", import.meta.url));

const NOT_SOURCE = /^(node_modules|dist|test|test-results)$|\.test\.tsx?$/;

export function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((item) => !NOT_SOURCE.test(item.name))
    .flatMap((item) => (item.isDirectory() ? filesUnder(join(folder, item.name)) : [join(folder, item.name)]));
}

/** Exits when the command fails. Its output goes to stderr by default, so `npm pack --json` stays parseable. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  console.error(`\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
  process.exit(status ?? 1);
}

function whenChanged(stamp, files, work) {
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const stampPath = join(root, stamp);
  if (existsSync(stampPath) && readFileSync(stampPath, "utf8") === digest) return;
  work();
  writeFileSync(stampPath, digest);
}

const sources = () => ["package.json", "pnpm-lock.yaml", ...["packages", "apps"].flatMap(filesUnder)];

export function ensureInstalled() {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const manifests = sources().filter((file) => /(package\.json|pnpm-lock\.yaml)$/.test(file));
  whenChanged("node_modules/.coppice-stamp", manifests, () =>
    run("npx", ["-y", packageManager, "install", "--frozen-lockfile", "--prod=false"], {
      // CI stops pnpm from asking before it replaces a node_modules that npm made.
      env: { ...process.env, CI: "true" },
    }),
  );
}

export function ensureBuilt() {
  ensureInstalled();
  const inputs = [...sources(), ...filesUnder("scripts")];
  whenChanged("dist/.stamp", inputs, () => run(process.execPath, ["scripts/build.mjs"]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const step = process.argv[2];
  // pnpm runs `prepare` after each install, which would start the install again.
  const isInsidePnpm = step === "prepare" && process.env.npm_config_user_agent?.startsWith("pnpm");
  if (step === "install") ensureInstalled();
  else if (!isInsidePnpm) ensureBuilt();
}
