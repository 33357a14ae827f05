import { basename, parse } from "node:path";
import { AUTO_RECORDING } from "@coppice/protocol";
import { redirectClaudeCode } from "./claude-code.ts";
import { redirectCodex } from "./codex.ts";
import type { Launch, Redirect } from "./launch.ts";
import { redirectPi } from "./pi.ts";
import { redirectSdks, scriptIn } from "./sdks.ts";

const KNOWN = [
  { name: "claude", pattern: /^claude(-code)?(@.*|\.exe)?$/, redirect: redirectClaudeCode },
  { name: "codex", pattern: /^codex(@.*|\.exe)?$/, redirect: redirectCodex },
  { name: "pi", pattern: /^pi(-coding-agent)?(@.*)?$/, redirect: redirectPi },
];
/** Words that may come before the agent's own program. */
const RUNNER = /^(npx|bunx|pnpx|pnpm|yarn|dlx|exec|-y|--yes)$/;
const LONGEST_NAME = 100;

export interface Agent extends Redirect {
  /** The same for each launch of it. */
  name: string;
  launch: Launch;
}

function asName(word: string): string {
  const name = parse(word)
    .name.replace(/[^\p{L}\p{N}_.-]+/gu, "-")
    .replace(/^[.-]+/, "");
  return name && name !== AUTO_RECORDING ? name.slice(0, LONGEST_NAME) : "agent";
}

/** Tells from a command which agent it runs, and so how to point that at the recorder. */
export function agentOf(command: string[], surroundings: Omit<Launch, "program" | "args">): Agent {
  const found = command.findIndex((word) => !RUNNER.test(basename(word)));
  const index = Math.max(0, found);
  const program = command[index] ?? "";
  const { COPPICE_DATABASE_URL: _, ...env } = surroundings.env;
  const launch = { ...surroundings, env, program: command.slice(0, index + 1), args: command.slice(index + 1) };
  const known = KNOWN.find(({ pattern }) => pattern.test(basename(program)));
  const name = known?.name ?? asName(scriptIn(command) ?? program);
  return { name, launch, ...(known?.redirect ?? redirectSdks)(launch) };
}
