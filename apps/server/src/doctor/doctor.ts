import { existsSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { findSandboxProvider, type OptionalSdk, resolveFolder, ripgrepVersion } from "@coppice/machine";
import { Providers } from "@coppice/models/providers";
import { messageOf, systemCodeOf } from "@coppice/protocol";
import { Secrets } from "@coppice/tools";
import { type Config, type Environment, loadConfig } from "../home/config.ts";
import { Home } from "../home/home.ts";
import { examineDatabase } from "./database.ts";
import { checkMachines } from "./machines.ts";
import { checkModelServers } from "./model-server.ts";
import { checkSignIn } from "./sign-in.ts";

export interface Check {
  name: string;
  /** With a `warning` Coppice works, but not in full. */
  state: "ok" | "warning" | "failed";
  finding: string;
  advice?: string;
}

export type Verdict = Omit<Check, "name">;

function checkNode(): Verdict {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const isRecent = major === 20 ? minor >= 19 : major > 22 || (major === 22 && minor >= 1);
  if (isRecent) return { state: "ok", finding: process.version };
  return {
    state: "failed",
    finding: `${process.version} is too old.`,
    advice: "Install Node 20.19, or 22.1 or newer.",
  };
}

async function checkHome({ root, sessions }: Home): Promise<Verdict> {
  let nearest = sessions;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const advice = "Mend that, or set COPPICE_HOME to another folder.";
  if (!(await stat(nearest)).isDirectory()) return { state: "failed", finding: `${nearest} is no folder.`, advice };
  return access(nearest, constants.W_OK | constants.X_OK).then(
    () => ({ state: "ok", finding: existsSync(root) ? root : `${root}, to be made when first needed` }),
    (error) => ({ state: "failed", finding: `${nearest} cannot be written (${systemCodeOf(error)}).`, advice }),
  );
}

async function checkSettings({ home, workspace, machine, file, permissions }: Config): Promise<Verdict> {
  if (workspace && !machine) await resolveFolder(workspace, home.privatePaths);
  const missing = file.sandbox.mounts.find(({ path }) => !existsSync(path));
  if (missing) {
    const advice = `Correct sandbox.mounts in ${home.settingsFile}.`;
    return { state: "warning", finding: `${missing.path} does not exist, so it is not mounted.`, advice };
  }
  const files = [home.envFile, home.settingsFile].filter((path) => existsSync(path));
  return { state: "ok", finding: `${files.join(", ") || "no files"}; the default mode is ${permissions}` };
}

async function checkSandbox(): Promise<Verdict> {
  const { works, problem, advice } = (await findSandboxProvider()).status;
  if (works) return { state: "ok", finding: `${process.platform === "darwin" ? "Seatbelt" : "bubblewrap"} works` };
  return { state: "warning", finding: `${problem} Commands run with all your rights, and each asks first.`, advice };
}

async function checkRipgrep(): Promise<Verdict> {
  const advice = "Listing and searching files need it. Install Coppice again, with its optional dependencies.";
  return ripgrepVersion().then(
    (finding) => ({ state: "ok", finding }),
    (error) => ({ state: "failed", finding: messageOf(error), advice }),
  );
}

/** Only those that the settings call for. */
function checkOptionalInstalls({ home, variables }: Config): Record<string, Verdict> {
  const isNeeded: Partial<Record<OptionalSdk, unknown>> = { feishu: variables.FEISHU_APP_ID };
  const verdictOn = (sdk: OptionalSdk): Verdict => {
    try {
      return { state: "ok", finding: home.optionalInstalls.find(sdk) };
    } catch (error) {
      return { state: "failed", finding: messageOf(error) };
    }
  };
  const needed = (Object.keys(isNeeded) as OptionalSdk[]).filter((sdk) => isNeeded[sdk]);
  return Object.fromEntries(needed.map((sdk) => [`${sdk} SDK`, verdictOn(sdk)]));
}

/** Checks what Coppice needs of this machine. It changes nothing, and needs no server. */
export async function examine(environment: Environment): Promise<Check[]> {
  const loading = loadConfig(environment);
  const { config, verdict: database } = (await loading.then(examineDatabase, () => undefined)) ?? {};
  const secrets = new Secrets(config?.secrets ?? []);
  const unchecked: Verdict = { state: "warning", finding: "Not checked, since the settings could not be read." };
  const verdicts: Record<string, Verdict | Promise<Verdict>> = {
    Node: checkNode(),
    home: checkHome(new Home(environment.COPPICE_HOME?.trim() || undefined)),
    settings: loading.then(checkSettings).catch((error) => ({ state: "failed", finding: messageOf(error) })),
    ...(database && { database }),
    ...(config ? checkModelServers(config, new Providers(config, secrets)) : { "model server": unchecked }),
    sandbox: checkSandbox(),
    ripgrep: checkRipgrep(),
    ...(config?.oidc && { "sign-in": checkSignIn(config.oidc, config) }),
    ...(config && (await checkMachines(config))),
    ...(config && checkOptionalInstalls(config)),
  };
  const checks = Object.entries(verdicts).map(async ([name, verdict]) => ({ name, ...(await verdict) }));
  return secrets.redactAll(await Promise.all(checks));
}
