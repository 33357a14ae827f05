import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { ExportSettings } from "@coppice/features/traces";
import { expandHome } from "@coppice/machine";
import type { ModelsConfig } from "@coppice/models/providers";
import { configuredProviders, LearnedList, parseConnected } from "@coppice/models/providers";
import {
  CHANNEL_TOKENS,
  CoppiceError,
  type Kept,
  LOCAL_MACHINE,
  messageOf,
  type PermissionMode,
  parseJson,
  systemCodeOf,
} from "@coppice/protocol";
import { keptInFile } from "@coppice/store";
import type { Bucket } from "@coppice/store/bucket";
import { type DatabaseSettings, parseAddedDatabases } from "@coppice/tools";
import { type OidcSettings, oidcSettingsOf } from "../oidc/settings.ts";
import { bucketOf } from "./checkpoints-url.ts";
import { secretsOfDatabase } from "./database-url.ts";
import { Home } from "./home.ts";
import { parseSettingsFile, type SettingsFile } from "./settings-file.ts";
import { exportSettingsOf, secretsOf } from "./trace-export.ts";
import { Variables } from "./variables.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Config extends ModelsConfig {
  home: Home;
  port: number;
  host: string;
  /** The user's own folder, for new sessions. */
  workspace?: string;
  /** The machine that new sessions use. Absent for this one. */
  machine?: string;
  permissions: PermissionMode;
  file: SettingsFile;
  addedDatabases: Kept<DatabaseSettings>;
  /** The environment and the home's `.env`, for settings that name a variable. */
  variables: Environment;
  /** `env` holds the variables that `coppice.json` names for commands. */
  sandbox: { idleSeconds: number; env: Record<string, string> };
  token?: string;
  oidc?: OidcSettings;
  /** Of the PostgreSQL database that several servers share. It holds a password. */
  databaseUrl?: string;
  /** Where checkpoints go in place of the database. */
  bucket?: Bucket;
  /** With a database: how many runs this server takes at once, and how long their calls may take to finish when it stops. */
  workers: number | "own";
  graceMs: number;
  /** How long a stopping server goes on serving, while it says that it is not ready. */
  drainMs: number;
  logFormat: "text" | "json";
  /** Opens the metrics, and nothing else. */
  metricsToken?: string;
  /** The tokens that must appear nowhere. Providers add their keys. */
  secrets: (string | undefined)[];
  allowedHosts: string[];
  allowedOrigins: string[];
  /** A URL whose subdomains all lead to this server. */
  previewUrl?: string;
  traceExport?: ExportSettings;
}

/** A file that does not exist is empty. */
async function readText(path: string): Promise<string> {
  let bytes: Buffer;
  try {
    bytes = await readFile(path);
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return "";
    throw new CoppiceError("invalid_request", `Cannot read ${path}: ${messageOf(error)}. Check it, and COPPICE_HOME.`);
  }
  return (await import("@exodus/bytes/encoding-lite.js")).legacyHookDecode(bytes);
}

async function readKept<Value>(path: string, parse: (path: string, text: string) => Value): Promise<Kept<Value>> {
  return keptInFile(path, parse(path, await readText(path)));
}

async function readEnvFile(path: string): Promise<Environment> {
  const text = await readText(path);
  return text ? (await import("dotenv")).parse(text) : {};
}

function withoutBlanks(variables: Environment): Environment {
  const trimmed = Object.entries(variables).map(([name, value]) => [name, value?.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}

/** The real environment wins over the home's `.env`. Nothing is read from the working directory. */
export async function loadConfig(
  environment: Environment,
  warn: (text: string) => void = console.error,
): Promise<Config> {
  const real = withoutBlanks(environment);
  const home = new Home(real.COPPICE_HOME);
  const given: Environment = { ...withoutBlanks(await readEnvFile(home.envFile)), ...real };
  // No setting may name these, and so hand them to a command or an MCP server.
  const { COPPICE_DATABASE_URL: _, COPPICE_OIDC_CLIENT_SECRET: _secret, ...variables } = given;
  const { data, error } = Variables.safeParse(given);
  if (error) {
    // Values are never shown: any of them may be a key in the wrong place.
    const problems = error.issues.map(({ path: [name = ""], message }) => {
      const source = name in real ? "the environment" : home.envFile;
      return `${String(name)} in ${source} ${message}.`;
    });
    throw new CoppiceError("invalid_request", [...new Set(problems)].join("\n"));
  }
  const file = await parseSettingsFile(home.settingsFile, await readText(home.settingsFile));
  const named = file.sandbox.env.flatMap((name) => (variables[name] ? [[name, variables[name]]] : []));
  const eitherCase = (name: string): string | undefined =>
    real[name.toLowerCase()] ?? real[name] ?? variables[name.toLowerCase()] ?? variables[name];
  const windows = await readFile(home.windowsFile, "utf8").catch(() => "");
  const machine = data.COPPICE_MACHINE === LOCAL_MACHINE ? undefined : data.COPPICE_MACHINE;
  const bucket = bucketOf(given);
  const traceExport = exportSettingsOf(variables, warn);
  return {
    home,
    traceExport,
    port: data.PORT,
    host: data.COPPICE_HOST,
    machine,
    workspace: machine ? data.COPPICE_WORKSPACE : data.COPPICE_WORKSPACE && resolve(expandHome(data.COPPICE_WORKSPACE)),
    permissions: data.COPPICE_PERMISSIONS,
    file,
    sandbox: { idleSeconds: data.COPPICE_SANDBOX_IDLE_SECONDS, env: Object.fromEntries(named) },
    variables,
    network: {
      httpProxy: eitherCase("HTTP_PROXY"),
      httpsProxy: eitherCase("HTTPS_PROXY"),
      noProxy: eitherCase("NO_PROXY"),
      stallSeconds: data.COPPICE_STALL_SECONDS,
    },
    token: data.COPPICE_TOKEN,
    oidc: oidcSettingsOf(data),
    databaseUrl: data.COPPICE_DATABASE_URL,
    bucket,
    workers: data.COPPICE_WORKERS,
    graceMs: data.COPPICE_GRACE_SECONDS * 1000,
    drainMs: data.COPPICE_DRAIN_SECONDS * 1000,
    logFormat: data.COPPICE_LOG_FORMAT,
    metricsToken: data.COPPICE_METRICS_TOKEN,
    secrets: [
      data.COPPICE_TOKEN,
      data.COPPICE_METRICS_TOKEN,
      data.DAYTONA_API_KEY,
      data.COPPICE_OIDC_CLIENT_SECRET,
      ...secretsOfDatabase(data.COPPICE_DATABASE_URL),
      ...[bucket?.accessKeyId, bucket?.secretAccessKey, bucket?.sessionToken],
      ...secretsOf(traceExport),
      ...Object.values(CHANNEL_TOKENS)
        .flat()
        .map((name) => variables[name]),
    ],
    allowedHosts: data.COPPICE_ALLOWED_HOSTS,
    previewUrl: data.COPPICE_PREVIEW_URL,
    allowedOrigins: data.COPPICE_ALLOWED_ORIGINS,
    providers: configuredProviders(file.providers, variables, home.settingsFile),
    connected: await readKept(home.connectedFile, parseConnected),
    addedDatabases: await readKept(home.databasesFile, parseAddedDatabases),
    learnedWindows: keptInFile(home.windowsFile, LearnedList.parse(parseJson(windows))),
    modelName: data.MODEL_NAME,
    contextWindow: data.COPPICE_CONTEXT_WINDOW,
  };
}
