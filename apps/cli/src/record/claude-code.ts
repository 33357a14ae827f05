import { join, resolve } from "node:path";
import { parseJson } from "@coppice/protocol";
import * as z from "zod";
import type { Launch, Redirect } from "./launch.ts";
import { ANTHROPIC_URL, flagsIn, placeholders, readConfig } from "./launch.ts";

const Settings = z.looseObject({ env: z.record(z.string(), z.coerce.string()).optional() });
type Settings = z.infer<typeof Settings>;
const State = Settings.extend({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })).optional(),
});

/** How long it waits for a reply that is held. */
const PATIENCE_MS = String(24 * 60 * 60 * 1000);

function readSettings(path: string): Settings | undefined {
  return readConfig(path, (text) => Settings.parse(JSON.parse(text.trim() || "{}")));
}

function givenSettings(value: string, folder: string): Settings {
  const settings = Settings.safeParse(parseJson(value)).data ?? readSettings(resolve(folder, value));
  if (!settings) throw new Error("Claude Code's --settings is neither JSON nor a file.");
  return settings;
}

/** Claude Code's settings files override the environment, and `--settings` overrides both. */
export function redirectClaudeCode(launch: Launch): Redirect {
  const { args, env, folder, home, isLocal } = launch;
  const flag = flagsIn(args, "--settings").at(-1);
  const given = flag ? givenSettings(flag.value, folder) : {};
  const sources = flagsIn(args, "--setting-sources").at(-1)?.value;
  const from = (source: string, path: string): Settings["env"] =>
    sources === undefined || sources.includes(source) ? readSettings(path)?.env : undefined;
  const state = readConfig(join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), (text) =>
    State.parse(JSON.parse(text)),
  );
  const user = from("user", join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "settings.json"));
  const project = {
    ...from("project", join(folder, ".claude/settings.json")),
    ...from("local", join(folder, ".claude/settings.local.json")),
  };
  const own = { ...env, ...state?.env, ...user, ...given.env };
  const all = { ...own, ...project, ...given.env };
  const isTrusted =
    args.includes("-p") || args.includes("--print") || state?.projects?.[folder]?.hasTrustDialogAccepted;
  if (all.ANTHROPIC_BASE_URL !== own.ANTHROPIC_BASE_URL && !isTrusted && !isLocal)
    throw new Error(
      "This folder's settings set ANTHROPIC_BASE_URL. Start Claude Code here once, and trust the folder.",
    );

  return {
    upstreams: { anthropic: all.ANTHROPIC_BASE_URL || ANTHROPIC_URL },
    apply({ urlOf, write }) {
      const ours = {
        ANTHROPIC_BASE_URL: urlOf("anthropic"),
        API_TIMEOUT_MS: all.API_TIMEOUT_MS ?? PATIENCE_MS,
        CLAUDE_STREAM_IDLE_TIMEOUT_MS: all.CLAUDE_STREAM_IDLE_TIMEOUT_MS ?? PATIENCE_MS,
        // Use a token, since Claude Code would ask about a new API key and store the answer.
        ...(!all.ANTHROPIC_API_KEY && placeholders({ ...launch, env: all }, "ANTHROPIC_AUTH_TOKEN")),
        ...(isLocal && { CLAUDE_CODE_USE_BEDROCK: "", CLAUDE_CODE_USE_VERTEX: "", CLAUDE_CODE_USE_FOUNDRY: "" }),
      };
      const file = write("settings.json", JSON.stringify({ ...given, env: { ...given.env, ...ours } }));
      const { start = 0, end = 0 } = flag ?? {};
      return { args: args.toSpliced(start, end - start, "--settings", file), env: ours };
    },
  };
}
