import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ToolOutput } from "@coppice/agent";
import type { BackgroundCommand, CommandResult, Uncopied } from "@coppice/machine";
import { commandLineOf, counted, formatHost, Host, parseHost } from "@coppice/protocol";
import * as z from "zod";
import { optional } from "../arguments.ts";
import { withNotes } from "../result-text.ts";
import { describeUncopied } from "../uncopied-guard.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

/** Linux limits an argument to 128 KiB. */
const MOST_COMMAND_BYTES = 120_000;
const DEFAULT_TIMEOUT_SECONDS = 120;

/** What failing programs say when the sandbox stood in their way. */
const NO_NETWORK = /EAI_AGAIN|ENETUNREACH|ENOTFOUND|network is unreachable|could not resolve|name resolution/i;
const UNRESOLVED =
  /(?:resolve host(?:name)?:?|EAI_AGAIN|ENOTFOUND|host=|host name|lookup) ?['"]?([\w-]+(?:\.[\w-]+)+)/i;
const NO_LOCAL_SERVER =
  /ECONNREFUSED (127\.0\.0\.1|::1)|(localhost|127\.0\.0\.1).{0,80}(connection refused|(couldn't|could not) connect)/i;
const READ_ONLY_GIT = /\.git\b.*(read-only file system|resource busy)/i;
const READ_ONLY = /read-only file system|readonly database|resource busy|EROFS|EBUSY/i;

function endingOf({ status, exitCode, output, isOutcomeUnknown }: CommandResult, timeoutSeconds: number): string[] {
  switch (status) {
    case "exited":
      return exitCode ? [`Exit code ${exitCode}.`] : output ? [] : ["No output."];
    case "timed_out":
      return [`Timed out after ${counted(timeoutSeconds, "second")}. Raise timeoutSeconds, or set background: true.`];
    case "cancelled":
      return ["The run was stopped while this command was running. It may have had part of its effect."];
    case "lost":
      return isOutcomeUnknown
        ? []
        : ["The sandbox was killed, with this command and all background processes. The next call gets a new one."];
  }
}

function noteOnUncopied(places: readonly Uncopied[], output: string): string[] {
  const others = places.filter(({ isGit }) => !isGit);
  const place = others.find(({ path }) => output.includes(basename(path))) ?? others[0];
  return place ? [`${describeUncopied(place)}, so it is read-only. To change it, set irreversible: true.`] : [];
}

function noteOnNetwork(output: string, isLinked: boolean, hasEveryHost: boolean): string[] {
  if (NO_LOCAL_SERVER.test(output) && !hasEveryHost)
    return ['localhost is the sandbox. For a server on the user\'s machine, add "localhost:PORT" to hosts.'];
  if (!NO_NETWORK.test(output)) return [];
  const host = UNRESOLVED.exec(output)?.[1];
  if (isLinked)
    return [
      `A program that ignores HTTPS_PROXY reaches only what hosts names with a port above 1023, as in "${host ?? "db.example.com"}:5432".`,
    ];
  return [
    host
      ? `${host} was refused. To ask for it, add "${host}" to hosts.`
      : "To ask for the network, name the hosts that the command needs in hosts.",
  ];
}

/** Normalizes the hosts that the user is asked about, so that 2130706433 shows as 127.0.0.1. */
function spelled(hosts: string[]): string[] {
  return [...new Set(hosts.flatMap((host) => parseHost(host) ?? []).map(formatHost))];
}

async function stillRunning(command: BackgroundCommand, earlier: string[], isApart: boolean): Promise<ToolOutput> {
  const { id, port, files } = command;
  const notes = [
    ...earlier,
    `Running in the background. For more output: tail ${commandLineOf([files.log])}. To stop it: sh ${commandLineOf([files.stop])}.`,
  ];
  if (port) {
    const connection = await command.connect().catch(() => undefined);
    connection?.destroy();
    notes.push(
      `Port ${port} ${connection ? "answers" : "does not answer yet"}. The user has a link to it on the page.`,
    );
    if (isApart) notes.push("Since it has the network, other commands cannot reach that port.");
  }
  // A last word that is not yet whole could be the start of a secret, which would not be masked.
  const output = stripVTControlCharacters(command.output).replace(/(?<!\S)\S+$/, "");
  return { content: [{ type: "text", text: withNotes(output, notes) }], details: { backgroundId: id } };
}

export const bash = defineWorkspaceTool({
  name: "bash",
  description:
    "Run a bash command in the workspace, in a sandbox with no network and no input. Each call is a new shell; /tmp and background processes last between calls. A call that asks for more shares only files with the others.",
  schema: z
    .strictObject({
      command: z
        .string()
        .min(1)
        .refine((text) => !text.includes("\0"), "must not hold a NUL character")
        .refine((text) => Buffer.byteLength(text) <= MOST_COMMAND_BYTES, "is over 120 KB. Put long text in a file"),
      timeoutSeconds: optional(z.number().positive().max(86_400)).describe(`Default ${DEFAULT_TIMEOUT_SECONDS}.`),
      background: optional(z.boolean()).describe("Keep it running after the call, as for a server or a watcher."),
      port: optional(z.number().min(1024).max(65_535).refine(Number.isInteger, "must be a whole number")).describe(
        "Where it serves. The user gets a link to it.",
      ),
      hosts: optional(z.array(Host).max(50)).describe(
        "Ask to reach these, such as pypi.org, *.github.com or localhost:5432.",
      ),
      network: optional(z.boolean()).describe("Ask for every host. Prefer hosts."),
      git: optional(z.boolean()).describe("Ask to change .git, which is otherwise read-only."),
      irreversible: optional(z.boolean()).describe(
        "Ask to change files that have no checkpoint. Only if a result says so.",
      ),
    })
    .refine(
      ({ background, port, git, irreversible }) => !((background || port) && (git || irreversible)),
      "A background command cannot have git or irreversible",
    ),
  readOnly: false,
  effects: ({ command, hosts = [], network = false, git = false, irreversible }, { sandbox }) => ({
    isIrreversible: irreversible && sandbox.isIsolated,
    command: {
      text: command,
      network: network && !sandbox.hasNetwork,
      hosts: network || sandbox.hasNetwork || !sandbox.isIsolated ? [] : spelled(hosts),
      git,
      isSandboxed: sandbox.isIsolated,
    },
  }),
  async execute({ command: text, timeoutSeconds: given, background, port, hosts = [], network, git }, context) {
    const timeoutSeconds = given ?? DEFAULT_TIMEOUT_SECONDS;
    const { sandbox, guard, signal, onOutput } = context;
    const [uncopied, irreversible] = [guard?.places ?? [], guard?.consent === "once"];
    const common = { text, network, hosts, uncopied, signal };
    let result: CommandResult;
    if (background || port) {
      const { command, notes } = await sandbox.start({ ...common, port, timeoutSeconds: given });
      const isApart = sandbox.isIsolated && !sandbox.hasNetwork && (network || hosts.length > 0);
      if (!command.result) return stillRunning(command, notes, isApart);
      result = { ...command.result, notes: ["It has ended already.", ...notes, ...command.result.notes] };
    } else result = await sandbox.run({ ...common, timeoutSeconds, git, irreversible, onOutput });
    const output = stripVTControlCharacters(result.output);
    const isError = result.exitCode !== 0;
    const notes = [...endingOf(result, timeoutSeconds), ...result.notes];
    if (sandbox.isIsolated) {
      const hasEveryHost = network || sandbox.hasNetwork;
      if (isError && !result.isNetworkExplained)
        notes.push(...noteOnNetwork(output, hasEveryHost || hosts.length > 0, hasEveryHost));
      if (!git && READ_ONLY_GIT.test(output)) notes.push("To change .git, set git: true.");
      if (!irreversible && READ_ONLY.test(output)) notes.push(...noteOnUncopied(uncopied, output));
    }
    const details = { exitCode: result.exitCode };
    return { content: [{ type: "text", text: withNotes(output, notes) }], details, isError };
  },
});
