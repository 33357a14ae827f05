// Reaches a machine with the user's own `ssh`, so that their agent, `~/.ssh/config` and known hosts all count.
import { spawn } from "node:child_process";
import { Duplex } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { messageOf, type SshSettings, shellQuoted, systemCodeOf } from "@coppice/protocol";
import { expandHome } from "../system/paths.ts";
import type { RemoteProcess } from "./link.ts";

/**
 * These override the user's config: no one is there to answer a prompt, and the machine must get no access back here.
 */
const OPTIONS = [
  "BatchMode=yes",
  "StrictHostKeyChecking=yes",
  "NoHostAuthenticationForLocalhost=no",
  "ConnectTimeout=10",
  "ForwardAgent=no",
  "ForwardX11=no",
  "GSSAPIDelegateCredentials=no",
  "ClearAllForwardings=yes",
  "RequestTTY=no",
  "RemoteCommand=none",
  "ControlMaster=no",
  "LogLevel=ERROR",
];

/** In an option, a space would start another file's name, and `%` a variable. */
const forOption = (path: string): string => `"${expandHome(path).replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;

/** For the shell of another machine. `node` is its path there, if that is not on the PATH. */
export function nodeCommand(node: string | undefined, args: string[]): string {
  const program = node?.startsWith("~/") ? `~/${shellQuoted(node.slice(2))}` : shellQuoted(node ?? "node");
  return `exec ${program} ${args.map(shellQuoted).join(" ")}`;
}

function argumentsOf({ host, port, user, identityFile, knownHostsFile, node }: SshSettings, args: string[]): string[] {
  const options = [
    ...OPTIONS,
    ...(identityFile ? [`IdentityFile=${forOption(identityFile)}`, "IdentitiesOnly=yes"] : []),
    ...(knownHostsFile ? [`UserKnownHostsFile=${forOption(knownHostsFile)}`, "GlobalKnownHostsFile=/dev/null"] : []),
  ];
  return [
    ...options.flatMap((option) => ["-o", option]),
    ...(port ? ["-p", String(port)] : []),
    ...(user ? ["-l", user] : []),
    ...["--", host, nodeCommand(node, args)],
  ];
}

function causeOf(
  { host, port, user, knownHostsFile, node }: SshSettings,
  exitCode: number | null,
  complaint: string,
): string {
  const file = knownHostsFile ? `-o UserKnownHostsFile=${shellQuoted(knownHostsFile)} ` : "";
  const login = `ssh ${file}${port ? `-p ${port} ` : ""}${user ? `${user}@` : ""}${host}`;
  if (exitCode === 127 && node) return `it has no Node.js at ${node}`;
  if (exitCode === 127)
    return 'it has no Node.js on the PATH that commands get. Install 20.19 or newer there, or give its path as "node"';
  if (/IDENTIFICATION HAS CHANGED/.test(complaint))
    return `its host key has changed, so it may be another machine. On Coppice's server, \`${login}\` says more`;
  if (/Host key verification failed/.test(complaint))
    return `its host key is not known. On Coppice's server, run \`${login}\` once, and check the fingerprint that it shows`;
  const lines = stripVTControlCharacters(complaint)
    .split(/[\r\n]+/)
    .filter(Boolean);
  const said = lines
    .slice(-3)
    .join(" ")
    .replace(/^ssh: |kex_exchange_identification: (read: )?|\.$/g, "")
    .slice(-500);
  if (exitCode === 255 && /Permission denied \(/.test(said))
    return `it refused the login (${said}). Coppice cannot type a password or a passphrase: add the key to ssh-agent, or set "identityFile"`;
  return said || "the link was lost";
}

/** `env` is for `ssh` itself, and may be sent on by the user's config, so it must hold no key. */
export function launchOverSsh(settings: SshSettings, args: string[], env: NodeJS.ProcessEnv): RemoteProcess {
  // Detached, so that Ctrl-C leaves the server time to end its runs.
  const child = spawn("ssh", argumentsOf(settings, args), { env, detached: true });
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-4000);
  });
  const stdio = Duplex.from({ readable: child.stdout, writable: child.stdin });
  // A short delay lets an `ssh` that is already exiting print its reason.
  stdio.once("close", () => setTimeout(() => child.kill(), 200).unref());
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) =>
      resolve(
        systemCodeOf(error) === "ENOENT" ? "Coppice's server has no `ssh`. Install OpenSSH's client" : messageOf(error),
      ),
    );
    // `close` may never come, since a ProxyCommand may keep the output open.
    child.on("exit", (code) => setTimeout(() => resolve(causeOf(settings, code, complaint)), 100));
    child.on("close", (code) => resolve(causeOf(settings, code, complaint)));
  });
  return { stdio, ended };
}
