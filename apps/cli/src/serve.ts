import { loadConfig, ownerUrl, startServer } from "@coppice/server";
import { build } from "./build-info.ts";

export async function serve(folder: string | undefined): Promise<void> {
  const config = await loadConfig({ ...process.env, ...(folder && { COPPICE_WORKSPACE: folder }) });
  const server = await startServer(config, build);
  if (!server) {
    const url = await ownerUrl(config.home);
    throw new Error(
      `A Coppice server${url ? ` at ${url}` : ""} already owns ${config.home.root}. Use that one, stop it, or set COPPICE_HOME to another folder.`,
    );
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.close().finally(() => process.exit(0)));

  const { model, workspace } = server.defaults;
  const howToConnect = `no language model; set OPENAI_API_KEY or OPENAI_BASE_URL in ${config.home.envFile}`;
  console.log(`Coppice ${build.version} is at ${server.url}
  home       ${config.home.root}
  workspace  ${workspace ?? "a managed folder for each session"}
  model      ${model === "demo" ? `demo (${howToConnect})` : model}`);
}
