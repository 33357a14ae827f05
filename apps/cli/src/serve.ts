import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { startChannels } from "@coppice/channels";
import { loadConfig, ownerUrl, startServer } from "@coppice/server";
import { build } from "./build-info.ts";
import { printError } from "./terminal.ts";

const COLLECTOR_FLAGS = [
  // On a machine with much memory, V8 lets garbage grow to three times what is alive before it collects.
  "--heap-growing-percent=50",
  // Otherwise, after a burst of runs, V8 treats events as long-lived, and every delta then fills the old generation.
  "--no-allocation-site-pretenuring",
];

/** Beyond the time that it is given to drain, and to hand its runs over. */
const LONGEST_STOP_MS = 30_000;

function giveUp(): never {
  console.error("The server did not stop in time, so it ends as it would in a crash.");
  process.exit(1);
}

export async function serve(folder: string | undefined, { machine }: { machine?: string }): Promise<void> {
  const variables = {
    ...process.env,
    ...(folder && { COPPICE_WORKSPACE: folder }),
    ...(machine && { COPPICE_MACHINE: machine }),
  };
  const warnings: string[] = [];
  const config = await loadConfig(variables, (text) => warnings.push(text));
  const server = await startServer(config, build);
  // Warnings are printed only now, once the log is open.
  for (const text of warnings) console.warn(text);
  if (!server) {
    const url = await ownerUrl(config.home);
    throw new Error(
      `A Coppice server${url ? ` at ${url}` : ""} already owns ${config.home.root}. Use that one, stop it, or set COPPICE_HOME to another folder.`,
    );
  }
  // Set the flags last, since Node's own modules load without their code cache once a flag has changed.
  for (const flag of COLLECTOR_FLAGS) setFlagsFromString(flag);
  const channels = startChannels({
    host: server.backend,
    server: { url: server.url, token: config.token },
    variables: config.variables,
    settings: config.file.channels,
    folder: join(config.home.sessions, ".channels"),
    findSdk: (name) => config.home.optionalInstalls.find(name),
    log: console.error,
  });
  const stop = async (): Promise<void> => {
    // To end abruptly loses nothing, while a server that never ends holds up a restart.
    setTimeout(giveUp, config.drainMs + config.graceMs + LONGEST_STOP_MS).unref();
    await channels.stopListening();
    await server.close();
    await channels.finish();
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().finally(() => process.exit(0)));

  server.resumeExperiments().catch(printError);

  const { workspace } = server;
  const model = await server.defaultModel();
  const howToConnect = `no language model; connect one on the page, or set OPENAI_API_KEY or OPENAI_BASE_URL in ${config.home.envFile}`;
  console.log(`Coppice ${build.version} is at ${server.url}
  home       ${config.home.root}
  workspace  ${workspace ?? "a managed folder for each session"}${config.machine ? `, on ${config.machine}` : ""}
  model      ${model === "demo" ? `demo (${howToConnect})` : model}`);
}
