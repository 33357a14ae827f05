import { mkdtempSync, openAsBlob, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Client } from "@coppice/client";
import { type NewRecording, RECORDING_KEY } from "@coppice/protocol";
import { Connection } from "../connection.ts";
import { printError } from "../terminal.ts";
import { type Agent, agentOf } from "./agents.ts";
import { type Exit, exitAs, Foreground } from "./foreground.ts";
import type { Variables } from "./launch.ts";
import { originOf, printReport, say } from "./report.ts";
import { hintAtRestore, restoreStart } from "./rewind.ts";

export interface RecordOptions {
  name?: string;
  session?: string;
  from?: string;
  offline?: boolean;
  ignore?: string[];
  pause?: boolean;
  restore?: boolean;
  demo?: boolean;
  replay?: string;
}

type Target = Pick<NewRecording, "sessionId" | "replayTo">;

async function targetOf(client: Client, { replay, session, from, offline }: RecordOptions): Promise<Target> {
  if (replay === undefined) return { sessionId: session, replayTo: from };
  if (!statSync(replay, { throwIfNoEntry: false })?.isFile())
    throw new Error(`There is no file "${replay}" to replay.`);
  const file = await openAsBlob(replay);
  const { sessions, warnings } = await client.call("importSessions", { file, query: { name: basename(replay) } });
  for (const warning of warnings) say(warning, "yellow");
  const id = sessions[0]?.id;
  if (!id || sessions.length > 1) throw new Error(`${replay} must hold one session, as \`coppice export\` writes it.`);
  const leaf = offline ? null : (await client.call("getSession", { id })).leafId;
  return { sessionId: id, replayTo: from ?? leaf };
}

/** Resolves to what puts the setting back. */
async function pause(client: Client, id: string): Promise<() => Promise<unknown>> {
  const { pause: before } = await client.call("getRecording", { id });
  await client.call("changeRecording", { id, body: { pause: true } });
  say("Each reply is held until you let it go on the page.");
  return () => client.call("changeRecording", { id, body: { pause: before } });
}

async function hintAtBreakpoints(client: Client, id: string): Promise<void> {
  const { pause = false } = (await client.call("sessionOverview", { id })).recording ?? {};
  const held = pause === true ? "Each reply" : pause && pause.length > 0 && `A reply that calls ${pause.join(" or ")}`;
  if (held) say(`${held} is held until you let it go on the page, where that breakpoint is set.`, "yellow");
}

/** A proxy would not find the recorder, and would learn its name. */
function pastProxy({ NO_PROXY, no_proxy }: Variables, url: string): Variables {
  const { hostname } = new URL(url);
  const add = (list: string | undefined): string => (list === "*" ? list : [list, hostname].filter(Boolean).join(","));
  return { NO_PROXY: add(NO_PROXY ?? no_proxy), no_proxy: add(no_proxy ?? NO_PROXY) };
}

/** Has `run` start an agent whose requests go to the recording of that minted name. */
export async function runAgent<Result>(
  { launch, apply }: Agent,
  client: Client,
  minted: string,
  run: (command: string[], env: Variables) => Promise<Result>,
): Promise<Result> {
  const recorderUrl = `${originOf(client)}/record/${encodeURIComponent(minted)}`;
  const scratch = mkdtempSync(join(tmpdir(), "coppice-record-"));
  try {
    const { args = launch.args, env } = apply({
      urlOf: (provider) => `${recorderUrl}/${launch.isLocal ? "demo" : provider}`,
      write(name, text) {
        writeFileSync(join(scratch, name), text);
        return join(scratch, name);
      },
    });
    const variables = { ...launch.env, ...pastProxy(launch.env, recorderUrl), ...env };
    return await run([...launch.program, ...args], variables);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function recordOn(
  connection: Connection,
  agent: Agent,
  options: RecordOptions,
  foreground: Foreground,
): Promise<Exit> {
  const client = await connection.use((client) => client.call("health", {}).then(() => client));
  const { program, args, folder, isLocal } = agent.launch;
  const { name = agent.name, offline, ignore } = options;
  const target = await targetOf(client, options);
  const { sessions: earlier } = await client.call("listSessions", { query: { key: RECORDING_KEY + name } });
  const routes = isLocal ? {} : { upstreams: agent.upstreams, assumed: agent.assumed };
  const workspace = connection.sharesFolders ? folder : undefined;
  const body = { ...target, ...routes, name, workspace, command: [...program, ...args], offline, ignore };
  const { name: minted, sessionId: id, hasCheckpoints } = await client.call("startRecording", { body });
  const isNew = !target.sessionId && !earlier.some((session) => session.id === id);
  const isRerun = Boolean(offline || target.replayTo);

  let exit: Exit | undefined;
  let unpause: (() => Promise<unknown>) | undefined;
  const finish = async (): Promise<void> => {
    const report = await client.call("endRecording", { name: minted, body: { exitCode: exit?.code ?? 1 } });
    await unpause?.();
    if (exit && !exit.neverStarted) printReport(report, isRerun);
    if (report.requests) {
      if (connection.isOwn) say("That page ends with this command. To look at the session, run `coppice serve`.");
    } else if (id && isNew && !(await client.call("getSession", { id })).entries?.length)
      await client.call("deleteSession", { id });
  };
  try {
    say(`Recording "${name}" at ${originOf(client)}/${id ? `s/${id}` : ""}`);
    for (const warning of agent.warnings ?? []) say(warning, "yellow");
    if (!id && (options.pause || options.restore))
      throw new Error(`--pause and --restore need a name other than "auto".`);
    const why = workspace ? "the session belongs to another folder" : "the server does not see this folder";
    if (!hasCheckpoints && options.restore) throw new Error(`Cannot restore: ${why}.`);
    if (!hasCheckpoints) say(`There are no checkpoints, since ${why}.`);
    if (id && options.restore) await restoreStart(client, id, options.from);
    // Only a hint, so a start that has no checkpoint stops nothing.
    else if (id && isRerun && hasCheckpoints) await hintAtRestore(client, id, options.from).catch(() => undefined);
    if (id && options.pause) unpause = await pause(client, id);
    else if (id) await hintAtBreakpoints(client, id);
    exit = await runAgent(agent, client, minted, (words, env) => foreground.run(words, env));
    return exit;
  } finally {
    // The command's exit code counts, even if the server has gone.
    await finish().catch(printError);
  }
}

export async function record(command: string[], options: RecordOptions): Promise<void> {
  const isLocal = Boolean(options.offline || options.demo);
  const agent = agentOf(command, { env: process.env, folder: process.cwd(), home: homedir(), isLocal });
  const connection = await Connection.open();
  const foreground = new Foreground();
  const exit = await recordOn(connection, agent, options, foreground).finally(() => {
    foreground.release();
    return connection.close();
  });
  exitAs(exit);
}
