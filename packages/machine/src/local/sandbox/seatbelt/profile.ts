// Turns a sandbox's policy into the command line that makes macOS enforce it.
import {
  type MacOSSandboxParams,
  wrapCommandWithSandboxMacOS,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import { isWithin } from "../../../system/paths.ts";

/** All else is refused. Paths are real ones, and cover what lies below them. */
export interface Policy {
  readable: string[];
  writable: string[];
  /** Read-only places within the writable paths. They cannot be moved either. */
  readOnly: string[];
  hidden: string[];
  /** The ports that follow are on the host's loopback, which the sandbox shares. */
  gate: number;
  reachable: number[];
  served?: number;
  /** It may serve on any port, and reach any but these. */
  allPortsBut?: number[];
}

/** Gives a line for `sh` that runs the command under the policy. */
export type Confine = (command: string[], policy: Policy) => string | Promise<string>;

/**
 * For the library's function that wraps one command. Its manager is not used: that has one policy for a process, and a
 * proxy of its own in place of the gate.
 */
export function librarySettings(command: string[], policy: Policy): MacOSSandboxParams {
  const { readable, writable, readOnly, hidden } = policy;
  const shown = [...readable, ...writable];
  const hiddenIn = (folders: string[]): string[] =>
    hidden.filter((path) => folders.some((folder) => isWithin(folder, path)));
  return {
    command: `exec ${quote(command)}`,
    binShell: "/bin/sh",
    needsNetworkRestriction: true,
    httpProxyPort: policy.gate,
    allowUnixSockets: writable,
    // Left to itself, the library lets everything be read.
    readConfig: { denyOnly: ["/", ...hiddenIn(shown)], allowWithinDeny: shown },
    writeConfig: { allowOnly: writable, denyWithinAllow: [...readOnly, ...hiddenIn(writable)] },
  };
}

const paths = (filter: "subpath" | "literal", list: string[]): string =>
  list.map((path) => `(${filter} ${JSON.stringify(path)})`).join(" ");
/** Not all of `/dev`, which holds the user's terminals. */
const DEVICES = ["null", "zero", "random", "urandom", "stdin", "stdout", "stderr", "fd", "dtracehelper"];
/**
 * A rule that names an operation overrides any rule with `*`, so name the operations that the library denies by name.
 */
const WRITE = "file-write* file-write-create file-write-unlink";

/** The rules that the library's settings cannot express. A later rule overrides an earlier one. */
function furtherRules({ writable, readOnly, hidden, reachable, served, allPortsBut }: Policy): string[] {
  // The sandbox's own folders are inside Coppice's hidden ones, so they must be allowed again after those are denied.
  const inHidden = writable.filter((folder) => hidden.some((path) => isWithin(path, folder)));
  const stillReadOnly = readOnly.filter((path) => inHidden.some((folder) => isWithin(folder, path)));
  const devices = DEVICES.map((name) => `/dev/${name}`);
  const serve = (at: string): string => `(allow network-bind network-inbound (local ip "${at}"))`;
  const reach = (port: number | "*"): string => `(allow network-outbound (remote ip "localhost:${port}"))`;
  return [
    // `/etc`, `/tmp` and `/var` are links. Where a link leads is judged by itself.
    "(allow file-read-metadata (vnode-type SYMLINK))",
    `(allow file-read* file-write-data ${paths("subpath", devices)})`,
    // The system's bash writes here-documents to these files, whatever TMPDIR says.
    `(allow file-read* ${WRITE} (regex "^/private(/var)?/tmp/sh-thd[^/]*$"))`,
    // A rule with no path would apply to every file.
    ...(inHidden.length ? [`(allow file-read* ${WRITE} ${paths("subpath", inHidden)})`] : []),
    ...(stillReadOnly.length ? [`(deny ${WRITE} ${paths("subpath", stillReadOnly)})`] : []),
    // Otherwise a command could replace a folder with a link, which the next sandbox would follow.
    `(deny file-write-unlink ${paths("literal", writable)})`,
    ...reachable.map(reach),
    ...(served ? [serve(`*:${served}`), reach(served)] : []),
    ...(allPortsBut ? [serve("*:*"), reach("*")] : []),
    ...(allPortsBut ?? []).map(
      (port) => `(deny network-outbound (remote ip "localhost:${port}") (remote ip "*:${port}"))`,
    ),
  ];
}

/**
 * The library reads a path such as `app/[id]` as a glob, which then fails to match. So these characters are swapped for
 * Unicode non-characters while it runs.
 */
const PATTERN_MARKS = "*?[]";
const STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3";

function disguised(path: string): string {
  return path.replace(/[*?[\]]/g, (mark) => STAND_INS.charAt(PATTERN_MARKS.indexOf(mark)));
}

function undisguised(rule: string): string {
  const backslash = /^ *\(regex /.test(rule) ? "\\\\" : "";
  return rule.replace(/[\ufdd0-\ufdd3]/g, (mark) => backslash + PATTERN_MARKS.charAt(STAND_INS.indexOf(mark)));
}

/**
 * Hides the real current folder from the library, which would make `.vscode`, git's hooks and more read-only there with
 * no way to allow them.
 */
function awayFromWorkspaces<Result>(work: () => Result): Result {
  const { cwd } = process;
  process.cwd = () => "/var/empty";
  try {
    return work();
  } finally {
    process.cwd = cwd;
  }
}

export const confineWithSeatbelt: Confine = (command, policy) => {
  const settings = librarySettings(command, {
    ...policy,
    readable: policy.readable.map(disguised),
    writable: policy.writable.map(disguised),
    readOnly: policy.readOnly.map(disguised),
    hidden: policy.hidden.map(disguised),
  });
  const line = awayFromWorkspaces(() => wrapCommandWithSandboxMacOS(settings));
  const ending = ` ${quote(["/bin/sh", "-c", settings.command])}`;
  if (!line.endsWith(`'${ending}`)) throw new Error("sandbox-runtime made a command line of an unknown form.");
  // To the shell, two quoted words with no space between them are one.
  const withProfile = line.slice(0, -ending.length).split("\n").map(undisguised).join("\n");
  return withProfile + quote([`\n${furtherRules(policy).join("\n")}`]) + ending;
};
