import { join } from "node:path";
import { isObject } from "@coppice/protocol";
import { parse } from "smol-toml";
import * as z from "zod";
import type { Launch, Redirect } from "./launch.ts";
import { flagsIn, OPENAI_URL, placeholders, readConfig } from "./launch.ts";

const CHATGPT_URL = "https://chatgpt.com/backend-api/codex";
const Login = z.object({ auth_mode: z.string().nullish(), OPENAI_API_KEY: z.string().nullish() });

function valueAt(layer: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), layer);
}

/** One `-c key=value`. Codex takes a value that is no TOML for a string. */
function parseOverride(text: string): unknown {
  const [key = "", value = ""] = text.split(/=(.*)/s).map((part) => part.trim());
  let parsed: unknown = value;
  try {
    parsed = parse(`value = ${value}`).value;
  } catch {}
  return key.split(".").reduceRight((inner, name) => ({ [name]: inner }), parsed);
}

/** Codex ignores OPENAI_BASE_URL, so its provider's base URL is replaced with `-c`. */
export function redirectCodex(launch: Launch): Redirect {
  const { args, env, home, isLocal } = launch;
  if (args.includes("--oss"))
    throw new Error("Codex's --oss cannot be recorded. Name the server in model_providers in its config.toml.");
  const folder = env.CODEX_HOME || join(home, ".codex");
  const read = (path: string): unknown => readConfig(path, parse);
  const flags = flagsIn(args, "-c", "--config");
  const overrides = flags.map(({ value }) => parseOverride(value));
  const user = args.includes("--ignore-user-config") ? undefined : read(join(folder, "config.toml"));
  const profile = flagsIn(args, "-p", "--profile").at(-1)?.value ?? valueAt(user, ["profile"]);
  const ofProfile =
    typeof profile === "string"
      ? [valueAt(user, ["profiles", profile]), read(join(folder, `${profile}.config.toml`))]
      : [];
  const layers = [read("/etc/codex/config.toml"), user, ...ofProfile, ...overrides];
  const setting = (...path: string[]): string | undefined =>
    layers.map((layer) => valueAt(layer, path)).findLast((value) => typeof value === "string");

  const provider = setting("model_provider") ?? "openai";
  const urlKey = provider === "openai" ? ["openai_base_url"] : ["model_providers", provider, "base_url"];
  const login = readConfig(join(folder, "auth.json"), (text) => Login.parse(JSON.parse(text)));
  const usualUrl = (): string | undefined => {
    if (provider !== "openai") return undefined;
    if (env.CODEX_API_KEY && (args.includes("exec") || args.includes("e"))) return OPENAI_URL;
    // A login in the keyring may be an API key or a ChatGPT account, so its upstream is unknown.
    if (!login) return (setting("cli_auth_credentials_store") ?? "file") === "file" ? OPENAI_URL : undefined;
    return (login.auth_mode ? login.auth_mode === "apikey" : login.OPENAI_API_KEY) ? OPENAI_URL : CHATGPT_URL;
  };
  const upstream = setting(...urlKey) ?? usualUrl();
  if (!upstream && !isLocal)
    throw new Error(`Cannot tell where Codex's requests go. Give it \`-c ${urlKey.join(".")}=URL\`.`);
  const keyName = provider === "openai" ? !login && "CODEX_API_KEY" : setting("model_providers", provider, "env_key");

  return {
    upstreams: upstream ? { openai: upstream } : {},
    apply: ({ urlOf }) => ({
      // The last one wins.
      args: args.toSpliced(flags.at(-1)?.end ?? 0, 0, "-c", `${urlKey.join(".")}=${JSON.stringify(urlOf("openai"))}`),
      env: keyName ? placeholders(launch, keyName) : {},
    }),
  };
}
