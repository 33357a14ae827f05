import { dirname, join, resolve } from "node:path";
import { BaseUrl } from "@coppice/protocol";
import { parse } from "dotenv";
import type { Launch, Redirect, Variables } from "./launch.ts";
import { ANTHROPIC_URL, flagsIn, OPENAI_URL, placeholders, readConfig } from "./launch.ts";

const SDKS = [
  { provider: "openai", variable: "OPENAI_BASE_URL", keys: ["OPENAI_API_KEY"], usual: OPENAI_URL },
  {
    provider: "anthropic",
    variable: "ANTHROPIC_BASE_URL",
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    usual: ANTHROPIC_URL,
  },
] as const;
const ENV_FILES = [".env", ".env.local", ".env.development", ".env.development.local"];

export function scriptIn(args: string[]): string | undefined {
  return args.find((word) => /^[^-\s][^\n]*\.([cm]?[jt]sx?|py|rb|sh|go)$/.test(word));
}

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

/** The variables that the command is sure to have, and those of each file that it may load by itself. */
function variablesOf({ program, args, env, folder }: Launch): { sure: Variables; files: Variables[] } {
  const read = (path: string): Variables => readConfig(resolve(folder, path), parse) ?? {};
  const named = flagsIn(args, "--env-file", "--env-file-if-exists").map(({ value }) => value);
  const script = resolve(folder, scriptIn([...program, ...args]) ?? "script");
  const folders = new Set([...withParents(folder), ...withParents(dirname(script))]);
  const paths = [...folders].flatMap((each) => ENV_FILES.map((name) => join(each, name)));
  if (env.DOTENV_CONFIG_PATH) paths.push(env.DOTENV_CONFIG_PATH);
  return { sure: Object.assign({}, ...named.map(read), env), files: paths.map(read) };
}

/** Any program that takes its base URL from the variables of the OpenAI, Anthropic, Agents and AI SDKs. */
export function redirectSdks(launch: Launch): Redirect {
  const { sure, files } = launch.isLocal ? { sure: launch.env, files: [] } : variablesOf(launch);
  const upstreams: Record<string, string> = {};
  const warnings: string[] = [];
  const assumed: Redirect["assumed"] = [];
  for (const { provider, variable, keys, usual } of SDKS) {
    // Our variable overrides a file's. Whether the agent loads the file is unknown, so all sources must agree on the
    // host.
    const sources = [sure, ...files].filter((source) => [variable, ...keys].some((name) => source[name]));
    if (!sources.length) assumed.push(provider);
    const urls = new Set(sure[variable] ? [sure[variable]] : sources.map((source) => source[variable] || usual));
    const { data: url } = BaseUrl.safeParse([...urls][0] ?? usual);
    const problem =
      urls.size > 1
        ? `the environment and the .env files disagree on where they go. Set ${variable} for this command`
        : `${variable} must be an http or https URL with no password or query`;
    if (url && urls.size < 2) upstreams[provider] = url;
    else if (!launch.isLocal) warnings.push(`Requests to ${provider} are not recorded: ${problem}.`);
  }
  const recorded = SDKS.filter(({ provider }) => launch.isLocal || upstreams[provider]);
  return {
    upstreams,
    assumed,
    warnings,
    apply: ({ urlOf }) => ({
      env: {
        ...Object.fromEntries(recorded.map(({ provider, variable }) => [variable, urlOf(provider)])),
        ...placeholders(launch, "OPENAI_API_KEY", "ANTHROPIC_API_KEY"),
        // The Agents SDK uploads its traces to OpenAI, whatever its base URL.
        ...(launch.isLocal && { OPENAI_AGENTS_DISABLE_TRACING: "1" }),
      },
    }),
  };
}
