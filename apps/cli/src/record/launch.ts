import { readFileSync } from "node:fs";
import { messageOf, type NewRecording, systemCodeOf } from "@coppice/protocol";

export type Variables = Record<string, string | undefined>;

/** A command as the user gave it. */
export interface Launch {
  /** Its words up to the agent's program, such as `npx codex`. */
  program: string[];
  args: string[];
  env: Variables;
  folder: string;
  home: string;
  /** No request will reach a provider, so it needs no upstream and no real key. */
  isLocal: boolean;
}

export interface Recorder {
  urlOf(provider: string): string;
  /** Writes a private file that lasts as long as the command, and gives its path. */
  write(name: string, text: string): string;
}

/** How one kind of agent is pointed at the recorder. */
export interface Redirect {
  /** Where its requests would have gone, by provider. */
  upstreams: Record<string, string>;
  /** The upstreams that are only a guess: the agent may load another URL, and its key, from anywhere. */
  assumed?: NewRecording["assumed"];
  warnings?: string[];
  apply(recorder: Recorder): { args?: string[]; env?: Variables };
}

export const OPENAI_URL = "https://api.openai.com/v1";
export const ANTHROPIC_URL = "https://api.anthropic.com";
const PLACEHOLDER_KEY = "coppice-needs-no-key";

/** Clients refuse to start without a key, even where none is needed. */
export function placeholders({ env, isLocal }: Launch, ...names: string[]): Variables {
  return Object.fromEntries(names.flatMap((name) => (isLocal && !env[name] ? [[name, PLACEHOLDER_KEY]] : [])));
}

/** Undefined if there is no such file. One that cannot be read is an error, since it may name the upstream. */
export function readConfig<Config>(path: string, parse: (text: string) => Config): Config | undefined {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR" || code === "EISDIR") return undefined;
    // A parser's message quotes the file, which may hold a key.
    const cause = code?.startsWith("E") ? messageOf(error) : "It is not valid.";
    throw new Error(`Cannot read ${path} to learn where the agent's requests go. ${cause}`);
  }
}

export interface Flag {
  value: string;
  /** Its words are `args.slice(start, end)`. */
  start: number;
  end: number;
}

/** Each use of a flag that takes a value: `--name value`, `--name=value` or `-nvalue`. */
export function flagsIn(args: string[], ...names: string[]): Flag[] {
  const last = args.includes("--") ? args.indexOf("--") : args.length;
  return args.slice(0, last).flatMap((word, start) => {
    if (names.includes(word)) return { value: args[start + 1] ?? "", start, end: start + 2 };
    const name = names.find((each) => word.startsWith(each.startsWith("--") ? `${each}=` : each));
    return name ? { value: word.slice(name.length).replace(/^=/, ""), start, end: start + 1 } : [];
  });
}
